//! Each branch of an if/else chain suspends its own number of times and gives a value.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn classify(n: i32) -> &'static str {
    let kind = if n < 0 {
        yield_now!();
        "negative"
    } else if n == 0 {
        "zero"
    } else {
        yield_now!();
        yield_now!();
        "positive"
    };
    if n > 5 {
        yield_now!();
        println!("large");
    }
    kind
}

pub fn main() {
    for n in [-1, 0, 3, 9] {
        run(classify(n));
    }
}
