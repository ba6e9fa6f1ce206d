//! Rust coerces the first argument before it evaluates the second.

use coro_core::{async_fn, await_task};

use std::future::ready;

struct Noisy(Vec<u32>);

impl std::ops::Deref for Noisy {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        println!("deref");
        &self.0
    }
}

#[async_fn]
fn has(noisy: Noisy) -> bool {
    <[u32]>::contains(&noisy, &await_task!(ready(1)))
}

fn main() {}
