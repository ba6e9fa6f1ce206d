//! A local moves in each round of a loop.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause() {}

fn eat(_: String) {}

mod native {
    use super::*;

    async fn repeat(s: String) {
        for _ in 0..2 {
            eat(s);
            pause().await;
        }
    }
}

#[async_fn]
fn repeat(s: String) {
    for _ in 0..2 {
        eat(s);
        await_task!(pause());
    }
}

fn main() {}
