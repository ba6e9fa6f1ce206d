//! A future is used as its value.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause() {}

async fn fetch() -> u32 {
    1
}

mod native {
    use super::*;

    async fn load() -> u32 {
        let number: u32 = fetch();
        pause().await;
        number
    }
}

#[async_fn]
fn load() -> u32 {
    let number: u32 = fetch();
    await_task!(pause());
    number
}

fn main() {}
