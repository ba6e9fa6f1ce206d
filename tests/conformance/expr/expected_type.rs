//! The expected type flows backwards through a suspension into generic calls and closures.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

fn apply(step: impl Fn(&str) -> usize, input: &str) -> usize {
    step(input)
}

#[async_fn]
fn make<T: Default>() -> T {
    yield_now!();
    T::default()
}

#[async_fn]
fn infer() -> (u8, Vec<char>, usize) {
    let letters = await_task!(later("ab".chars().collect()));
    (await_task!(make()), letters, apply(|text| text.len(), await_task!(later("four"))))
}

pub fn main() {
    run(infer());
}
