//! An import is missing.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

mod native {
    async fn wait() {
        sleep(std::time::Duration::ZERO).await;
    }
}

#[async_fn]
fn wait() {
    await_task!(sleep(std::time::Duration::ZERO));
}

fn main() {}
