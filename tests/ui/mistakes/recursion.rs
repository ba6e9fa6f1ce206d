//! A function awaits itself with no box.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

mod native {
    async fn depth(levels: u32) -> u32 {
        if levels == 0 { 0 } else { depth(levels - 1).await + 1 }
    }
}

#[async_fn]
fn depth(levels: u32) -> u32 {
    if levels == 0 { 0 } else { await_task!(depth(levels - 1)) + 1 }
}

fn main() {}
