//! A built-in `+=` evaluates its left side second, and a guard runs once for each alternative.

use std::future::ready;

use coro_core::async_fn;

#[async_fn]
async fn add(pair: (Box<u8>, Box<u8>)) -> u8 {
    let mut counts = [0];
    counts[ready(0).await] += ready(1).await + *Box::leak(pair.0);
    *pair.1
}

#[async_fn]
async fn pick() -> u8 {
    match &(1, 2) {
        &((number, _) | (_, number)) if ready(number == 2).await => number,
        _ => 0,
    }
}

fn main() {}
