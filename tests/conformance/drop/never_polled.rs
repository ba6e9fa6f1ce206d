//! A future dropped before its first poll runs nothing and drops its arguments in order.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn idle(first: Loud, second: Loud) {
    println!("started");
    second.touch();
    yield_now!();
    first.touch();
}

pub fn main() {
    let future = idle(Loud("first"), Loud("second"));
    println!("created");
    drop(future);
    println!("gone");
}
