//! `insert` borrows most receivers, but takes a vacant entry of a `BTreeMap` by value.

use std::collections::btree_map::{BTreeMap, Entry};

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn intern(words: [&'static str; 3]) -> BTreeMap<&'static str, Loud> {
    let mut table = BTreeMap::new();
    for word in words {
        let Entry::Vacant(gap) = table.entry(word) else { continue };
        yield_now!();
        gap.insert(Loud(word));
        yield_now!();
    }
    table
}

pub fn main() {
    run(intern(["oak", "elm", "oak"]));
}
