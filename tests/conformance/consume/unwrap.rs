//! `unwrap` consumes a local before a suspension.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn open() {
    let maybe = Some(Loud("item"));
    let item = maybe.unwrap();
    yield_now!();
    item.touch();
}

pub fn main() {
    sweep(open);
}
