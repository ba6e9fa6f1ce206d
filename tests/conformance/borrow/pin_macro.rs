//! A child pinned with `pin!` is polled by hand, left half done, and awaited later.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::pin::pin;

#[async_fn]
fn child() -> u32 {
    let data = [1, 2, 3];
    let view = &data;
    yield_now!();
    yield_now!();
    view[2]
}

#[async_fn]
fn parent() -> u32 {
    let mut pinned = pin!(child());
    println!("early: {:?}", poll_once(pinned.as_mut()));
    yield_now!();
    await_task!(pinned.as_mut())
}

pub fn main() {
    run(parent());
}
