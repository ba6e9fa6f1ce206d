//! A guard that suspends and fails falls through to the next arm.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn route(n: Option<u32>) -> u32 {
    match note("scrutinee", n) {
        Some(x) if await_task!(later(x > 10)) => x,
        Some(x) if note("second", x > 5) && await_task!(later(x % 2 == 0)) => x * 10,
        Some(_) => 1,
        None => 0,
    }
}

pub fn main() {
    for n in [Some(11), Some(8), Some(7), Some(2), None] {
        run(route(n));
    }
}
