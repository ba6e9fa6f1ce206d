//! References to locals, and references to those, stay valid across suspensions.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn chain(param: u64) -> u64 {
    let numbers = [param, 20, 30];
    let tail = &numbers[1..];
    let indirect = &tail;
    let to_param = &param;
    yield_now!();
    let last = &indirect[1];
    yield_now!();
    *to_param + tail[0] + *last
}

pub fn main() {
    run(chain(1));
}
