//! A loop that suspends may not move the same local every round.
//! Native error: E0382

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, yield_now};
use support::*;

#[async_fn]
fn repeat() {
    let item = Loud("item");
    for _ in 0..2 {
        yield_now!();
        drop(item);
    }
}

fn main() {
    run(repeat());
}
