//! What is awaited is no future.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

mod native {
    async fn wait() {
        std::thread::sleep(std::time::Duration::ZERO).await;
    }
}

#[async_fn]
fn wait() {
    await_task!(std::thread::sleep(std::time::Duration::ZERO));
}

fn main() {}
