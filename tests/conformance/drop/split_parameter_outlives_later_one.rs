//! What a pattern leaves of a parameter drops after the later parameters.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn split(pair: (Loud, Loud), later_one: Loud) {
    let (taken, _) = pair;
    yield_now!();
    taken.touch();
}

pub fn main() {
    run(split((Loud("taken"), Loud("left")), Loud("later")));
}
