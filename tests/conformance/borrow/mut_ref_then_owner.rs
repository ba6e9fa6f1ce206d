//! A `&mut` is kept across a suspension, and the owner is usable again once it ends.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn bump(left: bool) -> (u32, u32) {
    let mut a = 1;
    let mut b = 2;
    let chosen = if left { &mut a } else { &mut b };
    yield_now!();
    *chosen += 10;
    yield_now!();
    a += 100;
    yield_now!();
    (a, b)
}

pub fn main() {
    run(bump(true));
    run(bump(false));
}
