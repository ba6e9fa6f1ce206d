//! An unknown macro may hide a temporary that has to outlive the suspension.

use coro_core::{async_fn, await_task};

use std::future::ready;

macro_rules! length {
    ($text:expr) => {
        $text.to_string().len()
    };
}

#[async_fn]
fn measure() -> usize {
    await_task!(ready(length!(12)))
}

fn main() {}
