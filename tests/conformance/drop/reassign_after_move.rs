//! A moved local that is refilled keeps its original place in the drop order.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn refill() {
    let mut slot = Loud("old");
    let _second = Loud("second");
    drop(slot);
    yield_now!();
    slot = Loud("new");
    yield_now!();
    slot.touch();
}

pub fn main() {
    sweep(refill);
}
