//! A shadowed value lives on until the end of its scope.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn shadow(item: Loud) {
    let item = Loud("second");
    yield_now!();
    let item = Loud("third");
    yield_now!();
    item.touch();
}

pub fn main() {
    sweep(|| shadow(Loud("param")));
}
