//! Every local of a block ends before its tail's temporaries in 2021, even after one that has no value.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn measure() -> usize {
    let _unset: Loud;
    {
        let _inner = Loud("inner");
        yield_now!();
        Loud("temporary").name().len()
    }
}

pub fn main() {
    run(measure());
}
