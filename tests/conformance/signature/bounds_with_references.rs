//! The bounds of an `impl Trait` result may have references, and types with bounds of their own.

use super::{async_fn, await_task};
use crate::support::*;

#[derive(Debug)]
struct Entry<'a, K: Ord>(&'a K);

#[async_fn]
fn words<'a>(text: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    await_task!(later(&text));
    text.split(' ').map(|word| (word.len(), word))
}

#[async_fn]
fn entries<'a, K: Ord>(keys: &'a [K]) -> impl Iterator<Item = Entry<'a, K>> {
    await_task!(later(&keys));
    keys.iter().map(|key| Entry(key))
}

pub fn main() {
    run(async { (Vec::from_iter(words("to be").await), Vec::from_iter(entries(&[7]).await)) });
}
