//! The function that a macro declares would hide another after the suspension too.

use coro_core::{async_fn, yield_now};

fn limit() -> u8 {
    1
}

macro_rules! helpers {
    () => {
        fn limit() -> u8 {
            2
        }
    };
}

#[async_fn]
fn hides_a_function() -> u8 {
    helpers!();
    yield_now!();
    limit()
}

fn main() {}
