//! The `return Poll::Pending` in `ready!` would suspend the machine.

use coro_core::{async_fn, yield_now};

use std::task::{Poll, ready};

#[async_fn]
fn pass(poll: Poll<u32>) -> Poll<u32> {
    yield_now!();
    Poll::Ready(ready!(poll))
}

fn main() {}
