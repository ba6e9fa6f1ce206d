//! A parent awaits a child that yields once.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn double(x: u32) -> u32 {
    yield_now!();
    x * 2
}

#[async_fn]
fn top() -> u32 {
    await_task!(double(2)) + 1
}

pub fn main() {
    run(top());
}
