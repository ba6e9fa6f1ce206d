//! A temporary in a `match` scrutinee or a `for` iterator lives through the suspending body.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn hold() {
    match Loud("match").name().len() {
        0 => {}
        n => {
            yield_now!();
            println!("arm {n}");
        }
    }
    for _ in 0..Loud("f").name().len() {
        yield_now!();
        println!("body");
    }
    println!("end");
}

pub fn main() {
    sweep(hold);
}
