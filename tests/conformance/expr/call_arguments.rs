//! Arguments before a suspension are evaluated before it, and later ones after it.

use super::{async_fn, await_task};
use crate::support::*;

fn digits(a: u32, b: u32, c: u32, d: u32) -> u32 {
    note("call", a * 1000 + b * 100 + c * 10 + d)
}

#[async_fn]
fn call() -> u32 {
    digits(note("a", 1), await_task!(later(note("b", 2))), note("c", 3), await_task!(later(4)))
}

pub fn main() {
    run(call());
}
