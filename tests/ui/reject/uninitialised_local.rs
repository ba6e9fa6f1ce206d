//! A local initialised on one branch only may not be read after a suspension.
//! Native error: E0381

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, await_task, yield_now};
use support::*;

#[async_fn]
fn read(set: bool) -> u32 {
    let n: u32;
    if set {
        n = await_task!(later(1));
    }
    yield_now!();
    n
}

fn main() {
    run(read(true));
}
