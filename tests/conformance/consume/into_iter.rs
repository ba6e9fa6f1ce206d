//! `into_iter` consumes a vector whose iterator is then used across suspensions.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn drain() {
    let items = vec![Loud("a"), Loud("b"), Loud("c")];
    let mut rest = items.into_iter();
    yield_now!();
    rest.next();
    yield_now!();
}

pub fn main() {
    sweep(drain);
}
