//! A jump that hides in a macro cannot be redirected.

use coro_core::{async_fn, yield_now};

macro_rules! stop {
    () => {
        break
    };
}

/// Its own definition does not show the jump.
macro_rules! halt {
    () => {
        stop!()
    };
}

#[async_fn]
fn spin_out_of_sight() {
    loop {
        yield_now!();
        halt!();
    }
}

#[async_fn]
fn spin() {
    loop {
        yield_now!();
        stop!();
    }
}

fn main() {}
