//! `async fn` under the attribute is one mistake, however many awaits it has.

use coro_core::async_fn;

use std::future::ready;

#[async_fn]
async fn add() -> u32 {
    ready(1).await + ready(2).await
}

fn caller() -> impl Future<Output = u32> {
    add()
}

fn main() {}
