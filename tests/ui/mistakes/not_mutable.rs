//! A local that changes is not `mut`.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause() {}

mod native {
    use super::*;

    async fn count() -> u32 {
        let total = 0;
        pause().await;
        total += 1;
        total
    }
}

#[async_fn]
fn count() -> u32 {
    let total = 0;
    await_task!(pause());
    total += 1;
    total
}

fn main() {}
