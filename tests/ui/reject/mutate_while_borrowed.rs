//! A vector may not grow while an element is borrowed across a suspension.
//! Native error: E0502

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, yield_now};
use support::*;

#[async_fn]
fn grow() -> u32 {
    let mut items = vec![1];
    let first = &items[0];
    yield_now!();
    items.push(2);
    yield_now!();
    *first
}

fn main() {
    run(grow());
}
