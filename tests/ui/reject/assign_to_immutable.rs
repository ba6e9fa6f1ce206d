//! A local without `mut` stays immutable after a suspension.
//! Native error: E0384

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, yield_now};
use support::*;

#[async_fn]
fn change() -> u32 {
    let n = 1;
    yield_now!();
    n = n + 1;
    yield_now!();
    n
}

fn main() {
    run(change());
}
