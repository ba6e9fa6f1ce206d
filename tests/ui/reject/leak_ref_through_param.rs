//! A reference to a local may not be stored where the caller can see it.
//! Native error: E0597

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, yield_now};
use support::*;

#[async_fn]
fn leak(out: &mut Vec<&u32>) {
    let local = 7;
    let view = &local;
    yield_now!();
    out.push(view);
}

fn main() {
    run(leak(&mut Vec::new()));
}
