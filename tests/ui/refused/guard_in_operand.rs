//! The scrutinee would have to outlive its `match`.

use coro_core::{async_fn, await_task};

use std::future::ready;

#[async_fn]
fn pick(make: fn() -> Option<String>) -> u32 {
    1 + match make() {
        Some(_) if await_task!(ready(true)) => 1,
        _ => 0,
    }
}

fn main() {}
