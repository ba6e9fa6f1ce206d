//! The macro adds no warning under the strictest lints. CI runs clippy on this file too.

#![forbid(unsafe_code)]
#![deny(warnings, unused, unused_qualifications, rust_2018_idioms, clippy::pedantic)]

use std::future::ready;
use std::num::ParseIntError;

use coro_core::stream::StreamExt;
use coro_core::{async_fn, await_task, block_on, generator, wait_until, yield_now, yield_value};

#[async_fn]
fn sum(limit: u32) -> u32 {
    let _guard = String::new();
    let mut total = 0;
    for number in 0..limit {
        total += await_task!(ready(number));
        yield_now!();
    }
    total
}

#[async_fn]
fn append(text: &mut String, words: &[&str]) {
    for word in words {
        match await_task!(ready(word.len())) {
            0 => yield_now!(),
            _ => text.push_str(word),
        }
    }
}

#[async_fn]
fn parse((first, second): (&str, &str)) -> Result<u32, ParseIntError> {
    let mut text = String::new();
    await_task!(append(&mut text, &[first, "", second]));
    text.parse()
}

#[async_fn]
fn depth(levels: u32) -> Option<u32> {
    let Some(below) = levels.checked_sub(1) else { return Some(0) };
    Some(await_task!(Box::pin(depth(below)))? + 1)
}

#[async_fn]
fn retry((text, limit): (String, usize)) -> usize {
    loop {
        if await_task!(ready(&text)).len() < limit {
            return limit;
        }
    }
}

#[async_fn]
fn measure(text: String) -> usize {
    macro_rules! length {
        () => {
            text.len()
        };
        ($more:expr) => {
            text.len() + $more
        };
    }
    let before = length!();
    await_task!(ready(&text));
    length!(before)
}

#[async_fn]
fn count_forever(count: &mut u32) -> ! {
    loop {
        *count += await_task!(ready(1));
        yield_now!();
    }
}

struct Counter(u32);

impl Counter {
    #[async_fn]
    fn ignore(&mut self, text: String) {
        await_task!(ready(&text));
    }

    #[async_fn]
    fn finish(mut self) -> u32 {
        self.0 += await_task!(sum(3));
        self.0
    }
}

#[test]
fn every_kind_of_machine_is_quiet() {
    assert_eq!(block_on(parse(("4", "2"))), Ok(42));
    assert_eq!(block_on(depth(3)), Some(3));
    assert_eq!(block_on(retry((String::new(), 1))), 1);
    assert_eq!(block_on(measure("ab".into())), 4);
    drop(count_forever(&mut 0));
    block_on(Counter(0).ignore(String::new()));
    assert_eq!(block_on(Counter(1).finish()), 4);
}

#[generator(yields = usize, debug)]
fn lengths(words: &[&str]) {
    let text = words.join(" ");
    for word in text.split(' ') {
        yield_value!(word.len());
    }
}

#[generator(resumes = u8, debug, clone)]
fn skip_spaces(#[resume] mut byte: u8) -> u8 {
    while byte == b' ' {
        byte = yield_value!();
    }
    byte
}

#[async_fn(yields = u32, debug, unpin)]
fn halves(mut number: u32) {
    wait_until!(number != 0);
    while number > 1 {
        number /= 2;
        yield_value!(number);
    }
}

#[test]
fn so_do_those_that_yield() {
    assert!(std::pin::pin!(lengths(&["a", "bb"])).eq([1, 2]));
    assert_eq!(skip_spaces().resume(b'a'), coro_core::CoroutineState::Complete(b'a'));
    assert_eq!(block_on(halves(4).collect::<Vec<_>>()), [2, 1]);
}

#[generator(resumes = String)]
fn never_ends(#[allow(unused_variables)] unused: u8, #[resume] mut text: String) {
    loop {
        text.push('a');
        text = yield_value!();
    }
}

#[async_fn]
fn returns_at_last((text, _): (String, u8)) -> usize {
    await_task!(async { wait_until!(!text.is_empty()) });
    #[allow(clippy::needless_return)]
    return text.len();
}

#[test]
fn so_do_bodies_that_diverge() {
    use coro_core::{Coroutine, CoroutineState};
    assert_eq!(std::pin::pin!(never_ends(0)).resume(String::new()), CoroutineState::Yielded(()));
    assert_eq!(block_on(returns_at_last(("a".into(), 0))), 1);
}
