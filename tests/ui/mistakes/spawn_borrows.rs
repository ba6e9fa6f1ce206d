//! A spawned task borrows a local.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause() {}

async fn pause_with(_: &str) {}

mod native {
    use super::*;

    async fn start(name: String) {
        coro_core::spawn(pause_with(&name));
        pause().await;
    }
}

#[async_fn]
fn start(name: String) {
    coro_core::spawn(pause_with(&name));
    await_task!(pause());
}

fn main() {}
