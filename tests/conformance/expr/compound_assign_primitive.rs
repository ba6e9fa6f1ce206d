//! On integers, `+=` evaluates its right side first and its place afterwards.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn bump() -> (u32, [u32; 2]) {
    let mut total = 1u32;
    total += await_task!(later(2u32));
    total *= {
        yield_now!();
        total = 10;
        2u32
    };
    let mut slots = [5u32, 6];
    slots[note("place", 1)] -= await_task!(later(note("value", 4u32)));
    (total, slots)
}

pub fn main() {
    run(bump());
}
