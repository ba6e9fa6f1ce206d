//! A macro that is a statement may name a field that has the name of a local.

use super::{async_fn, yield_now};
use crate::support::*;

macro_rules! say {
    ($($arguments:tt)*) => {
        println!($($arguments)*);
    };
}

struct Totals {
    count: u32,
}

#[async_fn]
fn report(totals: Totals) -> u32 {
    let count = 1;
    say!("{}", totals.count);
    yield_now!();
    count
}

pub fn main() {
    run(report(Totals { count: 7 }));
}
