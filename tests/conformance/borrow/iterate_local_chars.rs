//! A `for` loop's iterator borrows a local across suspensions.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn shout() -> String {
    let local = String::from("héy");
    let mut out = String::new();
    for c in local.chars() {
        yield_now!();
        out.extend(c.to_uppercase());
    }
    out
}

pub fn main() {
    run(shout());
}
