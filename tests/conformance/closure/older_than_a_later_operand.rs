//! A closure that is an operand captures before the next operand changes the local.

use super::{async_fn, await_task};
use crate::support::*;

fn apply(measure: impl Fn() -> usize, extra: usize) -> usize {
    measure() + extra
}

#[async_fn]
fn measured<'a>(mut word: &'a str, other: &'a str) -> (usize, &'a str) {
    let length = apply(|| word.len(), {
        word = other;
        await_task!(later(100))
    });
    (length, word)
}

pub fn main() {
    run(measured("ab", "abcdef"));
}
