//! A guard last used by a `&self` method is not dropped early.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn guarded() {
    let guard = Loud("guard");
    guard.touch();
    yield_now!();
    println!("still guarded");
    yield_now!();
}

pub fn main() {
    sweep(guarded);
}
