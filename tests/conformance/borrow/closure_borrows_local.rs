//! A closure holding a `&mut` to a local is called on both sides of a suspension.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn collect() -> (u32, Vec<u32>) {
    let mut total = 0;
    let mut seen = Vec::new();
    let mut record = |n: u32| {
        total += n;
        seen.push(total);
    };
    record(1);
    yield_now!();
    record(await_task!(later(2)));
    yield_now!();
    (total, seen)
}

pub fn main() {
    run(collect());
}
