//! A method is misspelled.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause_with(_: &str) {}

mod native {
    use super::*;

    async fn measure(name: String) -> usize {
        pause_with(&name).await;
        name.lenght()
    }
}

#[async_fn]
fn measure(name: String) -> usize {
    await_task!(pause_with(&name));
    name.lenght()
}

fn main() {}
