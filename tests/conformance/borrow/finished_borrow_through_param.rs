//! A reference into a `&mut` parameter is still in scope at a suspension, but no longer used.

use std::collections::BTreeMap;

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn restock(shelves: &mut BTreeMap<char, u8>) -> usize {
    let (label, count) = shelves.first_key_value().expect("one shelf");
    let copy = (label.to_ascii_uppercase(), count * 2);
    shelves.insert(copy.0, copy.1);
    yield_now!();
    shelves.len()
}

pub fn main() {
    let mut shelves = BTreeMap::from([('k', 6)]);
    run(restock(&mut shelves));
    println!("{shelves:?}");
}
