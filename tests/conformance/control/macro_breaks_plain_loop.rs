//! The only `break` of a loop without suspensions is in a macro. Borrowed locals outlast that loop.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

macro_rules! until {
    ($size:expr, below $limit:literal) => {
        if $size < $limit { break } else { $size }
    };
}

#[async_fn]
fn halve(start: u32) -> u32 {
    let _guard = Loud("guard");
    let weights = vec![3, 5, 8, 13];
    let heavy = &weights[2..];
    yield_now!();
    let mut sizes = (0..).map(|times| start >> times);
    loop {
        println!("{} left", until!(sizes.next().unwrap(), below 10));
    }
    await_task!(later(start)) + heavy.iter().sum::<u32>()
}

pub fn main() {
    run(halve(75));
}
