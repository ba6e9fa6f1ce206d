//! An argument lacks its `&`.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause() {}

async fn pause_with(_: &str) {}

mod native {
    use super::*;

    async fn greet(name: String) {
        pause_with(name).await;
        pause().await;
    }
}

#[async_fn]
fn greet(name: String) {
    await_task!(pause_with(name));
    await_task!(pause());
}

fn main() {}
