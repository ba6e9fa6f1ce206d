//! A `while` condition runs once per round, and not again on resuming.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn countdown(mut n: u32) -> u32 {
    let mut total = 0;
    while note("condition", n > 0) {
        total += n;
        yield_now!();
        n -= 1;
    }
    total
}

pub fn main() {
    run(countdown(0));
    run(countdown(3));
}
