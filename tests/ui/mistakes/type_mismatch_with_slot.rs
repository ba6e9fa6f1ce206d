//! It is reported once even where the function is also copied.

use coro_core::{async_fn, await_task};

use std::future::ready;

#[async_fn]
fn count(text: String) -> u32 {
    let view = await_task!(ready(&text));
    let total: u32 = view.len();
    total
}

fn main() {}
