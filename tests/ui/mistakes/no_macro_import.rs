//! `await_task!` is not imported. Its twin lacks another macro.

#![allow(dead_code)]

use coro_core::async_fn;

async fn pause() {}

mod native {
    async fn wait() {
        pin!(super::pause()).await;
    }
}

#[async_fn]
fn wait() {
    await_task!(pause());
}

fn main() {}
