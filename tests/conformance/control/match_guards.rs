//! Guards are tried in order and the chosen arm's bindings survive a suspension.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn describe(point: (i32, i32)) -> i32 {
    match point {
        (x, y) if note("diagonal", x == y) => {
            yield_now!();
            x + y
        }
        (0, n) | (n, 0) if note("axis", n > 0) => await_task!(later(n)) * n,
        (x @ 1..=9, _) => {
            yield_now!();
            -x
        }
        _ => 0,
    }
}

pub fn main() {
    for point in [(2, 2), (0, 3), (4, 0), (5, 6), (0, -1)] {
        run(describe(point));
    }
}
