//! A guard that is never mentioned again lives to the end of its scope.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn guarded() {
    let outer = Loud("outer");
    {
        let _inner = Loud("inner");
        yield_now!();
        println!("end of block");
    }
    yield_now!();
    println!("end of body");
}

pub fn main() {
    run(guarded());
}
