//! `break` carries a value out of a loop that suspends.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn collatz(mut n: u32) -> String {
    let mut steps = 0;
    let summary = loop {
        if n == 1 {
            break format!("{steps} steps");
        }
        yield_now!();
        n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
        steps += 1;
    };
    yield_now!();
    summary
}

pub fn main() {
    run(collatz(1));
    run(collatz(5));
}
