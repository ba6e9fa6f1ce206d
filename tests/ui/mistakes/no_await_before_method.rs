//! A method of the value is called on its future.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause_with(_: &str) {}

async fn fetch() -> String {
    String::new()
}

mod native {
    use super::*;

    async fn load(name: String) -> usize {
        pause_with(&name).await;
        fetch().len()
    }
}

#[async_fn]
fn load(name: String) -> usize {
    await_task!(pause_with(&name));
    fetch().len()
}

fn main() {}
