//! A `let` pattern moves part of a local, and the rest drops with that local.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn unpack() {
    let triple = (Loud("taken"), Loud("left"), Loud("viewed"));
    {
        let (taken, _, ref viewed) = triple;
        yield_now!();
        taken.touch();
        viewed.touch();
    }
    yield_now!();
    println!("end");
}

pub fn main() {
    sweep(unpack);
}
