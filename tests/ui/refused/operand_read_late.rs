//! A later operand frees what an earlier one is read from.

use coro_core::{async_fn, await_task};

async fn refill(queue: &mut Vec<u32>) -> u32 {
    *queue = vec![7];
    7
}

#[async_fn]
fn is_unchanged(mut queue: Vec<u32>) -> bool {
    *queue.first().unwrap() == await_task!(refill(&mut queue))
}

fn main() {}
