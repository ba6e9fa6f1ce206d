//! A left operand is read before the right operand suspends and changes it.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn order() -> (i32, i32) {
    let mut x = 1;
    let sum = x + {
        yield_now!();
        x = 10;
        x
    };
    let mixed = -await_task!(later(2)) * note("b", 3) - await_task!(later(x)) / note("d", 5);
    (sum, mixed)
}

pub fn main() {
    run(order());
}
