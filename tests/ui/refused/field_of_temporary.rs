//! The rest of the temporary is alive at the suspension.

use coro_core::{async_fn, await_task};

use std::future::ready;

fn split() -> (String, String) {
    Default::default()
}

#[async_fn]
fn first() -> String {
    await_task!(ready(split().0))
}

fn main() {}
