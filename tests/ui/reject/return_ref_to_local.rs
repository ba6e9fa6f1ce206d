//! The result may not borrow a local.
//! Native error: E0515

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, yield_now};
use support::*;

#[async_fn]
fn dangle(_input: &str) -> &str {
    let local = String::from("gone");
    let view = local.as_str();
    yield_now!();
    view
}

fn main() {
    run(dangle(""));
}
