//! A child borrows a field. The result takes it, beside a number that comes from the child.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Parcel {
    label: Loud,
    contents: Loud,
}

#[async_fn]
fn weigh(item: &Loud) -> usize {
    yield_now!();
    item.name().len()
}

#[async_fn]
fn post(parcel: Parcel) -> (usize, Loud) {
    let grams = await_task!(weigh(&parcel.contents));
    let postage = grams * 3;
    (postage, parcel.contents)
}

pub fn main() {
    run(post(Parcel { label: Loud("label"), contents: Loud("contents") }));
}
