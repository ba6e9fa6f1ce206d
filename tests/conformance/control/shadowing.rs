//! Bindings that share a name stay distinct, and an outer one reappears after a block.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn shadow(x: u32) -> String {
    let x = x + 1;
    yield_now!();
    {
        let x = format!("inner {x}");
        yield_now!();
        println!("{}", x);
    }
    yield_now!();
    let x = [x, x * 2];
    yield_now!();
    format!("{:?}", x)
}

pub fn main() {
    run(shadow(1));
}
