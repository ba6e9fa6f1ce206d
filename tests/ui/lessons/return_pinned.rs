//! The wrong answer to lesson 6: `pin!` pins in the frame of the function that calls it.

use std::pin::{Pin, pin};

use coro_core::{async_fn, yield_now};

#[async_fn]
fn pause() {
    yield_now!();
}

fn started<'a>() -> Pin<&'a mut impl Future<Output = ()>> {
    let future = pin!(pause());
    future
}

fn main() {
    started();
}
