//! An `async` block suspends its own future, not ours.

use coro_core::{async_fn, await_task};

use std::future::ready;

#[async_fn]
fn nested() -> u32 {
    await_task!(async { await_task!(ready(1)) })
}

fn main() {}
