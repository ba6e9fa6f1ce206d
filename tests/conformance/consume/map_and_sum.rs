//! Iterator adaptors consume the local iterators that they are called on.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn total() -> usize {
    let words = vec![Loud("ab"), Loud("cde")].into_iter();
    let lengths = words.map(|word| word.name().len());
    yield_now!();
    let sum: usize = lengths.sum();
    yield_now!();
    sum
}

pub fn main() {
    sweep(total);
}
