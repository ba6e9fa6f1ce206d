//! A local's type is fixed only by a use after a suspension.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn infer() -> u64 {
    let mut items = Vec::new();
    let mut best = None;
    let small = 200;
    let big = 5_000_000_000;
    yield_now!();
    items.push("word");
    best = Some(1.5f32);
    let byte: u8 = small;
    yield_now!();
    println!("{:?} {:?} {} {}", items, best, byte, size_of_val(&small));
    big
}

pub fn main() {
    run(infer());
}
