//! A reference may not be used after the block of its referent has ended.
//! Native error: E0597

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, yield_now};
use support::*;

#[async_fn]
fn stale() -> usize {
    let view;
    {
        let inner = String::from("gone");
        view = &inner;
        yield_now!();
    }
    yield_now!();
    view.len()
}

fn main() {
    run(stale());
}
