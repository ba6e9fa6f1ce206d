//! A number that is returned at the end gets its type there, and not ahead of a branch that suspends.

use super::{async_fn, yield_now};
use crate::support::*;

trait Ones: Sized {
    /// For a known type of number, the inherent method comes first.
    fn count_ones(self) -> &'static str {
        "the trait's"
    }
}

impl Ones for u8 {}
impl Ones for i32 {}

#[async_fn]
fn counted(is_early: bool) -> u8 {
    let number = 7;
    if is_early {
        yield_now!();
        println!("{}", number.count_ones());
        return 0;
    }
    number
}

pub fn main() {
    run(counted(true));
}
