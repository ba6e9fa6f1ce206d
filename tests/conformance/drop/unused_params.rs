//! `_` and `_x` parameters live in the future and drop after the locals.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn ignore(_: Loud, _named: Loud, _: Loud) {
    let _local = Loud("local");
    yield_now!();
    println!("end");
}

pub fn main() {
    sweep(|| ignore(Loud("a"), Loud("b"), Loud("c")));
}
