//! Rust runs `deref` before the argument, and the machine could not.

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
    noisy.contains(&await_task!(ready(1)))
}

fn main() {}
