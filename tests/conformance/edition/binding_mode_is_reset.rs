//! Before 2024, `&` and `mut` may stand inside a pattern that borrows implicitly.

use super::async_fn;
use crate::support::*;

#[async_fn]
async fn add(pair: &(u32, &u32)) -> u32 {
    let (mut sum, &extra) = pair;
    sum += later(extra).await;
    sum
}

pub fn main() {
    run(add(&(1, &2)));
}
