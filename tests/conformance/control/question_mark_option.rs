//! `?` works on `Option`, also in the middle of an expression.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn halve(n: u32) -> Option<u32> {
    yield_now!();
    (n % 2 == 0).then_some(n / 2)
}

#[async_fn]
fn quarter_less_one(n: u32) -> Option<u32> {
    let half = await_task!(halve(n))?;
    await_task!(halve(half))?.checked_sub(1)
}

pub fn main() {
    for n in [8, 6, 3, 0] {
        run(quarter_less_one(n));
    }
}
