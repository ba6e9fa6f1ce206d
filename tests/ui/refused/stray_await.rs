//! `.await` is for native async.

use coro_core::async_fn;

use std::future::ready;

#[async_fn]
fn add() -> u32 {
    ready(1).await + 1
}

fn main() {}
