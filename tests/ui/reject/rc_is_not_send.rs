//! A future that holds an `Rc` across a suspension is not `Send`.
//! Native error: future cannot be sent between threads safely

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, yield_now};
use std::rc::Rc;
use support::*;

#[async_fn]
fn hold() -> u32 {
    let shared = Rc::new(1);
    yield_now!();
    *shared
}

fn main() {
    run(require_send(hold()));
}
