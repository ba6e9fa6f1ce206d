//! The operand of `await_task!` is not an unsafe context.
//! Native error: E0133

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, await_task};
use support::*;

unsafe fn risky() -> Later<u32> {
    later(1)
}

#[async_fn]
fn call() -> u32 {
    await_task!(risky())
}

fn main() {
    run(call());
}
