//! A jump that hides in a macro cannot be redirected.

use coro_core::{async_fn, yield_now};

macro_rules! stop {
    () => {
        break
    };
}

#[async_fn]
fn spin() {
    loop {
        yield_now!();
        stop!();
    }
}

fn main() {}
