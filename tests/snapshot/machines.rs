//! The functions that several tests save. The fixtures are of these, so their code must not change.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use coro_core::{async_fn, await_task, generator, yield_now, yield_value};

pub fn poll<F: Future>(future: Pin<&mut F>) -> Poll<F::Output> {
    future.poll(&mut Context::from_waker(Waker::noop()))
}

#[async_fn(serde)]
pub fn sum_to(last: u32) -> u32 {
    let mut sum = 0;
    for number in 1..=last {
        sum += number;
        yield_now!();
    }
    sum
}

#[async_fn(serde)]
pub fn report(title: String, lasts: Vec<u32>) -> String {
    let mut text = title;
    for last in lasts {
        let sum = await_task!(sum_to(last));
        text += &format!(" {sum}");
    }
    text
}

#[generator(yields = u32, serde)]
pub fn squares(count: u32) {
    for number in 1..=count {
        yield_value!(number * number);
    }
}

/// With a pattern, a shadowed local, a generator in a local and in a `for`, and a `#[cfg]`.
#[generator(yields = u32, serde)]
pub fn products((rows, columns): (u32, u32)) {
    let mut factors = squares(rows);
    let offset = 100;
    while let Some(factor) = factors.next().filter(|factor| *factor < 10) {
        #[cfg(any())]
        let factor = 0;
        let offset = offset + factor;
        for square in squares(columns) {
            yield_value!(offset + factor * square);
        }
    }
    yield_value!(offset);
}
