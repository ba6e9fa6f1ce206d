//! Two `&mut` to one local may not overlap across a suspension.
//! Native error: E0499

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, yield_now};
use support::*;

#[async_fn]
fn alias() -> u32 {
    let mut n = 0;
    let first = &mut n;
    yield_now!();
    let second = &mut n;
    *second += 1;
    *first += 1;
    n
}

fn main() {
    run(alias());
}
