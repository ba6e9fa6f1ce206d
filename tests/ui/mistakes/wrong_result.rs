//! The last expression is not of the return type.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn fetch() -> &'static str {
    "three"
}

mod native {
    use super::*;

    async fn name() -> String {
        fetch().await
    }
}

#[async_fn]
fn name() -> String {
    await_task!(fetch())
}

fn main() {}
