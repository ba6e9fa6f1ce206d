//! The await is missing before a `?`.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause() {}

async fn fetch() -> Result<u32, ()> {
    Ok(1)
}

mod native {
    use super::*;

    async fn load() -> Result<u32, ()> {
        pause().await;
        let number = fetch()?;
        Ok(number)
    }
}

#[async_fn]
fn load() -> Result<u32, ()> {
    await_task!(pause());
    let number = fetch()?;
    Ok(number)
}

fn main() {}
