//! The awaited value has another type.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause() {}

async fn fetch() -> &'static str {
    "three"
}

mod native {
    use super::*;

    async fn count() -> u32 {
        let total: u32 = fetch().await;
        pause().await;
        total
    }
}

#[async_fn]
fn count() -> u32 {
    let total: u32 = await_task!(fetch());
    await_task!(pause());
    total
}

fn main() {}
