//! An inner `#![cfg]` removes its block, whether or not that suspends.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn configured() {
    {
        #![cfg(false)]
        println!("removed");
        yield_now!();
    }
    {
        #![cfg(true)]
        yield_now!();
        println!("kept");
    }
    println!("end");
}

pub fn main() {
    run(configured());
}
