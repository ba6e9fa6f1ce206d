//! Condition temporaries drop before the block; `if let` ones drop before `else` only.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn test(wanted: usize) {
    if Loud("if").name().len() == 2 {
        yield_now!();
    }
    if let Some(c) = Loud("if let").name().chars().nth(wanted) {
        yield_now!();
        println!("then {c}");
    } else {
        yield_now!();
        println!("else");
    }
}

pub fn main() {
    run(test(0));
    run(test(99));
}
