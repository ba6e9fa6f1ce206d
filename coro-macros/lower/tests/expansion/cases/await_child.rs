use std::future::ready;

use coro_core::{async_fn, await_task};

#[async_fn]
pub fn total(price: u32) -> u32 {
    let postage = await_task!(ready(5));
    price + postage
}
