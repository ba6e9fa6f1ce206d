//! Items declared in the body are visible in the whole block, on both sides of a suspension.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn outer(n: u32) -> u32 {
    let meters = Meters(triple(n));
    yield_now!();
    struct Meters(u32);
    fn triple(n: u32) -> u32 {
        return n * FACTOR;
    }
    yield_now!();
    const FACTOR: u32 = 3;
    use std::cmp::max;
    max(meters.0, triple(1))
}

pub fn main() {
    run(outer(5));
}
