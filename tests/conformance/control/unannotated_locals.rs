//! Locals whose types cannot be written down are kept across suspensions.

use super::{async_fn, yield_now};
use crate::support::*;

fn evens() -> impl Iterator<Item = u32> {
    (0..).step_by(2)
}

#[async_fn]
fn keep() -> u32 {
    let scale = 10;
    let times = move |n: u32| n * scale;
    let mut numbers = evens().skip(1);
    let function = u32::pow;
    yield_now!();
    let first = numbers.next().unwrap();
    yield_now!();
    times(first) + function(numbers.next().unwrap(), 2)
}

pub fn main() {
    run(keep());
}
