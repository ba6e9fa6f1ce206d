//! A finished child is dropped before the rest of its statement runs.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::future::poll_fn;
use std::task::Poll;

fn child(item: Loud) -> impl Future<Output = usize> {
    poll_fn(move |_| Poll::Ready(item.name().len()))
}

#[async_fn]
fn parent() -> usize {
    let n =
        await_task!(child(Loud("one"))) + note("between", 1) + await_task!(child(Loud("three")));
    yield_now!();
    n
}

pub fn main() {
    run(parent());
}
