//! A closure awaits.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause_with(_: &str) {}

mod native {
    use super::*;

    async fn all(names: Vec<String>) {
        names.iter().for_each(|name| pause_with(name).await);
    }
}

#[async_fn]
fn all(names: Vec<String>) {
    names.iter().for_each(|name| await_task!(pause_with(name)));
}

fn main() {}
