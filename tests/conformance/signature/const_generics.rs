//! A const parameter sizes a local that is kept across suspensions.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn squares<const N: usize>() -> [usize; N] {
    let mut out = [0; N];
    for i in 0..N {
        yield_now!();
        out[i] = i * i;
    }
    out
}

pub fn main() {
    run(squares::<0>());
    run(squares::<3>());
}
