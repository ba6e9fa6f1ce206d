//! A reference to a local is returned.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause() {}

mod native {
    use super::*;

    async fn name(_: &str) -> &str {
        let name = String::new();
        pause().await;
        &name
    }
}

#[async_fn]
fn name(_: &str) -> &str {
    let name = String::new();
    await_task!(pause());
    &name
}

fn main() {}
