//! A guard rejects a pattern's first alternative, so the second moves the parts of a lent local.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn longest_first(left: Vec<u8>, right: Vec<u8>) -> [Vec<u8>; 2] {
    let piles = (left, right);
    println!("lent {:?}", await_task!(later(&piles)));
    let ordered = match piles {
        (long, short) | (short, long) if long.len() >= short.len() => [long, short],
        _ => unreachable!(),
    };
    yield_now!();
    ordered
}

pub fn main() {
    run(longest_first(vec![4], vec![7, 7, 2]));
    run(longest_first(vec![9, 1], vec![]));
}
