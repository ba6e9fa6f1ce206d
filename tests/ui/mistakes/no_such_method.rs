//! A misspelt method on a local in a slot.

use coro_core::{async_fn, await_task};

use std::future::ready;

#[async_fn]
fn count(text: String) -> usize {
    await_task!(ready(&text));
    let length = text.lenght();
    await_task!(ready(&text));
    length
}

fn main() {}
