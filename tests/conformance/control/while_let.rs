//! A `while let` binding survives a suspension while the body grows the work list.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn split(start: u32) -> u32 {
    let mut stack = vec![start];
    let mut leaves = 0;
    while let Some(n) = stack.pop() {
        yield_now!();
        if n > 1 {
            stack.push(n / 2);
            stack.push(n - n / 2);
        } else {
            leaves += 1;
        }
    }
    leaves
}

pub fn main() {
    run(split(3));
}
