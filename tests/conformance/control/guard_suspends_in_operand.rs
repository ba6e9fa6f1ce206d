//! A guard suspends in a `match` on a temporary, which is a part of a larger expression.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn pick(passes: bool) -> u32 {
    let sum = note("left", 1)
        + match Some(Loud("made")) {
            Some(_) if await_task!(later(passes)) => 1,
            _ => 0,
        };
    note("after", sum)
}

pub fn main() {
    run(pick(true));
    run(pick(false));
}
