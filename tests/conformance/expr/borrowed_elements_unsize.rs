//! Closures of two types become trait objects in an array that an awaited call borrows.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn apply(mut value: i64, stages: &[&dyn Fn(i64) -> i64]) -> i64 {
    for stage in stages {
        value = await_task!(later(stage(value)));
    }
    value
}

#[async_fn]
fn calibrate(offset: i64) -> i64 {
    let shift = move |n: i64| n + offset;
    let square = |n: i64| n * n;
    await_task!(apply(3, &[&shift, &square]))
}

pub fn main() {
    run(calibrate(-8));
}
