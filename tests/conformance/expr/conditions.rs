//! `if` and `while` conditions and a `for` iterator may suspend.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn climb() -> u32 {
    let mut n = 0;
    while await_task!(later(n)) < 2 {
        n += 1;
    }
    for step in 1..await_task!(later(3)) {
        n += step;
    }
    if await_task!(later(n == 0)) {
        0
    } else if await_task!(later(n == 5)) {
        50
    } else {
        99
    }
}

pub fn main() {
    run(climb());
}
