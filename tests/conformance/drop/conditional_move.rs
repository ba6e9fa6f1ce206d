//! A local moved on one branch only is dropped exactly once on either.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn maybe(give: bool) {
    let item = Loud("item");
    let _after = Loud("after");
    yield_now!();
    if give {
        drop(item);
    }
    yield_now!();
    println!("end");
}

pub fn main() {
    sweep(|| maybe(true));
    sweep(|| maybe(false));
}
