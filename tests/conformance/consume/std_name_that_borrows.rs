//! Methods named like consuming ones only borrow, so the guard lives on.

use super::{async_fn, yield_now};
use crate::support::*;

struct Guard(Loud);

impl Guard {
    fn unwrap(&self) {}
    fn into_inner(&self) {}
}

#[async_fn]
fn hold() {
    let a = Guard(Loud("a"));
    let b = Guard(Loud("b"));
    a.unwrap();
    b.into_inner();
    yield_now!();
    println!("end");
}

pub fn main() {
    run(hold());
}
