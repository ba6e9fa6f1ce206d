//! A future that borrows its own local is not `Unpin`.
//! Native error: E0277

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, yield_now};
use support::*;

fn require_unpin<T: Unpin>(value: T) -> T {
    value
}

#[async_fn]
fn borrows() -> u8 {
    let data = [1, 2];
    let view = &data;
    yield_now!();
    view[0]
}

fn main() {
    run(require_unpin(borrows()));
}
