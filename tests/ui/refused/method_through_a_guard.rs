//! `is_some_and` was taken to consume `guard`, but is found through its `Deref`.

use coro_core::async_fn;
use std::cell::RefCell;
use std::future::ready;

#[async_fn]
async fn is_large(size: &RefCell<Option<u32>>) -> bool {
    let guard = size.borrow();
    ready(()).await;
    guard.is_some_and(|size| size > 1)
}

fn main() {}
