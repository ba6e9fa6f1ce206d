//! The macro adds no warning under the strictest lints. CI runs clippy on this file too.

#![forbid(unsafe_code)]
#![deny(warnings, unused, unused_qualifications, rust_2018_idioms, clippy::pedantic)]

use std::future::ready;
use std::num::ParseIntError;

use coro_core::{async_fn, await_task, block_on, yield_now};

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
    block_on(Counter(0).ignore(String::new()));
    assert_eq!(block_on(Counter(1).finish()), 4);
}
