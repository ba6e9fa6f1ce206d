//! An unsafe operation in the body still needs its own `unsafe` block.
//! Native error: E0133

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, yield_now};
use support::*;

#[async_fn]
fn peek(pointer: *const u32) -> u32 {
    yield_now!();
    *pointer
}

fn main() {
    run(peek(&1));
}
