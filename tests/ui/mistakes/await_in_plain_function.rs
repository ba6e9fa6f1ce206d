//! A function that is not async awaits.

#![allow(dead_code)]

use coro_core::await_task;

async fn pause() {}

mod native {
    use super::*;

    fn wait() {
        pause().await;
    }
}

fn wait() {
    await_task!(pause());
}

fn main() {}
