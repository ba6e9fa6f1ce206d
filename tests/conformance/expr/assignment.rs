//! `=` evaluates its right side before its place, also when destructuring.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn assign() -> ([u32; 2], u32, u32) {
    let mut slots = [0, 0];
    slots[await_task!(later(note("place", 1)))] = await_task!(later(note("value", 8)));
    let (mut a, mut b) = (1, 2);
    (a, b) = (b, await_task!(later(a)));
    (slots, a, b)
}

pub fn main() {
    run(assign());
}
