//! A temporary that `let … else` would have extended drops before the `else` block runs.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn pick(wanted: bool) -> u32 {
    let (true, kept) = (wanted, &Loud("extended")) else {
        println!("else");
        yield_now!();
        return 0;
    };
    yield_now!();
    kept.touch();
    1
}

pub fn main() {
    run(pick(true));
    run(pick(false));
}
