//! The macro makes a local of the field's name, which hides the one that is kept.

use coro_core::{async_fn, yield_now};

macro_rules! get {
    ($owner:ident . $field:ident) => {
        let $field = $owner.$field;
    };
}

struct Totals {
    count: u32,
}

#[async_fn]
fn report(totals: Totals) -> u32 {
    let count = 1;
    get!(totals.count);
    yield_now!();
    count
}

fn main() {}
