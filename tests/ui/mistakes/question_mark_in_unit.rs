//! A `?` is in a function that returns nothing.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause_with(_: &str) {}

mod native {
    use super::*;

    async fn parse(text: String) {
        pause_with(&text).await;
        text.parse::<u32>()?;
    }
}

#[async_fn]
fn parse(text: String) {
    await_task!(pause_with(&text));
    text.parse::<u32>()?;
}

fn main() {}
