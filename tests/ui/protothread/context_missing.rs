//! A function with a context runs only where there is one to give it.

use coro_core::{async_fn, await_task, spawn, step_with, yield_now};

#[async_fn]
fn count(#[context] total: &mut u32) {
    yield_now!();
    *total += 1;
}

#[async_fn]
fn has_none() {
    await_task!(count());
}

#[async_fn]
fn has_another(#[context] _: &mut String) {
    await_task!(count());
}

async fn is_native() {
    count().await;
}

fn main() {
    spawn(count());
    step_with(std::pin::pin!(count()), &mut String::new());
}
