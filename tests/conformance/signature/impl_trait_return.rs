//! The declared return type may be `impl Trait` and may borrow an argument.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn longer_than(words: &[&str], min: usize) -> impl Iterator<Item = usize> {
    yield_now!();
    words.iter().map(|word| word.len()).filter(move |len| *len > min)
}

#[async_fn]
fn total() -> usize {
    let mut sum = 0;
    for len in await_task!(longer_than(&["a", "bcd", "ef"], 1)) {
        yield_now!();
        sum += len;
    }
    sum
}

pub fn main() {
    run(total());
}
