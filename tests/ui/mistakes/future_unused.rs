//! A future is made and never awaited.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause() {}

async fn pause_with(_: &str) {}

mod native {
    use super::*;

    #[deny(unused_must_use)]
    async fn wait(name: String) {
        pause();
        pause_with(&name).await;
    }
}

#[deny(unused_must_use)]
#[async_fn]
fn wait(name: String) {
    pause();
    await_task!(pause_with(&name));
}

fn main() {}
