//! A `return` that hides in a macro cannot be wrapped in `Poll::Ready`.

use coro_core::{async_fn, yield_now};

macro_rules! bail {
    () => {
        return None
    };
}

#[async_fn]
fn fail() -> Option<u32> {
    yield_now!();
    bail!()
}

fn main() {}
