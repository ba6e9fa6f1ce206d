//! Parameters may be tuple, struct, slice, reference and `mut` patterns.

use super::{async_fn, yield_now};
use crate::support::*;

struct Size {
    width: u32,
    height: u32,
}

#[async_fn]
fn mix(
    (a, mut b): (u32, u32),
    Size { width, height: h }: Size,
    [first, ..]: [u32; 3],
    &r: &u32,
) -> u32 {
    yield_now!();
    b += a;
    yield_now!();
    b + width * h + first + r
}

pub fn main() {
    run(mix((1, 2), Size { width: 3, height: 4 }, [100, 0, 0], &1000));
}
