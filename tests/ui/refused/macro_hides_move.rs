//! A macro hides a `move` closure, which natively changes a copy of the field.

use coro_core::{async_fn, yield_now};

macro_rules! at_once {
    ($($body:tt)*) => {
        (move || { $($body)* })()
    };
}

#[async_fn]
fn next(mut counts: (u32, u32)) -> u32 {
    yield_now!();
    at_once!(counts.0 += 1; counts.0)
}

fn main() {}
