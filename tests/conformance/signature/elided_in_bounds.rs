//! Lifetimes are elided inside `impl Trait` parameters, where `Fn(&str)` keeps its own meaning.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn total(
    words: impl Iterator<Item = &str>,
    more: &impl AsRef<[&'_ str]>,
    trim: impl Fn(&str) -> &str,
) -> usize {
    yield_now!();
    words.count() + more.as_ref().len() + trim(&String::from(" x ")).len()
}

pub fn main() {
    run(total("a b".split(' '), &["c"], str::trim));
}
