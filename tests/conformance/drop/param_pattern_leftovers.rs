//! The parts of a parameter that its pattern skips drop after that parameter's bindings.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn unpack((_, kept, _): (Loud, Loud, Loud), ref borrowed: Loud) {
    yield_now!();
    kept.touch();
    borrowed.touch();
}

pub fn main() {
    sweep(|| unpack((Loud("left"), Loud("kept"), Loud("right")), Loud("borrowed")));
}
