//! A type error is reported once, on its own line.

use coro_core::{async_fn, await_task};

use std::future::ready;

#[async_fn]
fn count() -> u32 {
    let total: u32 = await_task!(ready("three"));
    total
}

fn main() {}
