//! The user's own warnings appear, and no others.

use coro_core::{async_fn, await_task, yield_now};

#[deny(unused)]
#[async_fn]
pub fn careless(ignored: u32) -> u32 {
    let mut fixed = 1;
    let mut overwritten = 2;
    let never_read = 3;
    yield_now!();
    overwritten = 4;
    "5".parse::<u32>();
    await_task!(std::future::ready("6".parse::<u32>()));
    fixed + overwritten
}

fn main() {}
