//! A closure in the body may not suspend.
//! Native error: E0728

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, await_task};
use support::*;

#[async_fn]
fn each() -> u32 {
    let total = [1, 2].into_iter().map(|n: u32| await_task!(later(n))).sum();
    total
}

fn main() {
    run(each());
}
