//! `continue` advances a `for` iterator exactly once, before or after a suspension.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn pick() -> u32 {
    let mut sum = 0;
    for n in (1..=6).map(|n| note("next", n)) {
        if n % 2 == 0 {
            continue;
        }
        yield_now!();
        if n == 3 {
            continue;
        }
        sum += n;
    }
    sum
}

pub fn main() {
    run(pick());
}
