//! A closure borrows only the fields that it names, and has the size of the native one.

use super::{async_fn, yield_now};
use crate::support::*;

struct Tally {
    words: Vec<&'static str>,
    total: usize,
    limit: usize,
}

#[async_fn]
fn count(mut tally: Tally) -> usize {
    let total = &mut tally.total;
    let mut add = |word| tally.words.push(word);
    let is_full = |count| count > tally.limit;
    let both = || (tally.limit, tally.limit + 1);
    yield_now!();
    add("one");
    *total += 3;
    yield_now!();
    add("two");
    println!("{} {:?}", is_full(*total), both());
    println!("{} {} {}", size_of_val(&add), size_of_val(&is_full), size_of_val(&both));
    tally.words.len() + tally.total
}

pub fn main() {
    run(count(Tally { words: Vec::new(), total: 0, limit: 2 }));
}
