//! The result is blamed, not `Poll::Ready`.

use coro_core::{async_fn, yield_now};

#[async_fn]
fn count() -> u32 {
    yield_now!();
    "three"
}

fn main() {}
