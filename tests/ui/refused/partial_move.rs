//! After one field is moved out, the others stay usable and drop with the owner.

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, yield_now};
use support::*;

struct Parts {
    head: Loud,
    body: Loud,
    tail: Loud,
}

#[async_fn]
fn split() {
    let parts = Parts { head: Loud("head"), body: Loud("body"), tail: Loud("tail") };
    let body = parts.body;
    yield_now!();
    parts.tail.touch();
    drop(body);
    yield_now!();
}

fn main() {
    sweep(split);
}
