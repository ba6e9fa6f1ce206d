//! Suspensions that share a source line are separate resume points.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[rustfmt::skip]
#[async_fn]
fn crowded() -> u32 {
    yield_now!(); println!("one"); yield_now!(); println!("two");
    let a = await_task!(later(1)); let b = await_task!(later(20));
    a + b
}

pub fn main() {
    run(crowded());
}
