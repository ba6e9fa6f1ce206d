//! A local may not be moved while a stored child still borrows it.
//! Native error: E0505

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, await_task, yield_now};
use support::*;

#[async_fn]
fn length(text: &str) -> usize {
    yield_now!();
    text.len()
}

#[async_fn]
fn parent() -> usize {
    let text = String::from("gone");
    let child = length(&text);
    yield_now!();
    drop(text);
    await_task!(child)
}

fn main() {
    run(parent());
}
