//! A machine by value reads a receiver after the arguments, so they may not change it.

use coro_core::async_fn;
use std::future::ready;
use std::ops::AddAssign;

#[async_fn(unpin)]
async fn by_an_assignment(mut count: u8) -> u8 {
    count.max({
        count = 6;
        ready(0).await
    })
}

#[async_fn(unpin)]
async fn by_a_method(mut count: u8) -> u8 {
    count.max({
        count.add_assign(6);
        ready(0).await
    })
}

fn main() {}
