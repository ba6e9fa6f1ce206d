//! A closure, an `async` block or a `ref` borrows a number that looks copied.

use super::async_fn;
use crate::support::*;

async fn retry(attempt: impl Fn() -> u32) -> u32 {
    later(attempt()).await + attempt()
}

#[async_fn]
async fn by_a_closure(id: u32) -> u32 {
    retry(|| id + 1).await + id
}

#[async_fn]
async fn by_a_block(n: u32) -> u32 {
    async { later(n * 2).await }.await + n
}

#[async_fn]
async fn by_a_pattern(n: u32) -> u32 {
    match n {
        ref seen => later(*seen).await + *seen + n,
    }
}

pub fn main() {
    run(by_a_closure(1));
    run(by_a_block(2));
    run(by_a_pattern(3));
}
