//! A local changes while a future borrows it.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause_with(_: &str) {}

mod native {
    use super::*;

    async fn append(mut name: String) {
        let waiting = pause_with(&name);
        name.push('!');
        waiting.await;
    }
}

#[async_fn]
fn append(mut name: String) {
    let waiting = pause_with(&name);
    name.push('!');
    await_task!(waiting);
}

fn main() {}
