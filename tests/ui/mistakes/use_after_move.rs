//! A local is used after it has moved.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn eat(_: String) {}

mod native {
    use super::*;

    async fn twice(s: String) {
        eat(s).await;
        eat(s).await;
    }
}

#[async_fn]
fn twice(s: String) {
    await_task!(eat(s));
    await_task!(eat(s));
}

fn main() {}
