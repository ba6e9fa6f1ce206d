//! `return`, `?` and `break` inside a closure belong to the closure.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn outer() -> u32 {
    let n = 7;
    let first_digit = |text: &str| -> Option<u32> {
        for n in text.chars() {
            if n == '.' {
                break;
            }
            if n != ' ' {
                return Some(n.to_digit(10)? + 1);
            }
        }
        None
    };
    yield_now!();
    println!("{:?} {:?} {:?}", first_digit(" 4"), first_digit("x"), first_digit(".1"));
    yield_now!();
    n
}

pub fn main() {
    run(outer());
}
