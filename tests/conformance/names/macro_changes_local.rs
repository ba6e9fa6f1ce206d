//! An unknown macro changes `mut` locals: through `&mut` if they cross a suspension, else by name.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

macro_rules! grow {
    ($target:expr, $step:expr) => {
        *$target += $step
    };
}

macro_rules! exchange {
    ($name:ident, $new:expr) => {
        $name = $new
    };
}

#[async_fn]
fn tally(mut total: u32) -> (u32, u32, Loud) {
    let mut lent: u32 = 1;
    for round in 1..3 {
        grow!(&mut total, round);
        println!("lent {}", await_task!(later(&lent)));
        grow!(&mut lent, total);
    }
    yield_now!();
    grow!(&mut total, lent);
    let mut badge = Loud("bronze");
    exchange!(badge, Loud("silver"));
    (total, lent, badge)
}

pub fn main() {
    run(tally(10));
}
