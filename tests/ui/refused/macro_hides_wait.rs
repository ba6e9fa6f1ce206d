//! A macro that hides a wait is told to become a function.

use coro_core::{async_fn, await_task, wait_until};

macro_rules! wait_for {
    ($flag:expr) => {
        wait_until!($flag)
    };
}

macro_rules! next {
    () => {
        await_task!(std::future::ready(1))
    };
}

macro_rules! pause {
    () => {
        std::future::ready(()).await
    };
}

#[async_fn]
async fn pauses() {
    pause!();
}

#[async_fn]
fn waits(is_ready: bool) {
    wait_for!(is_ready)
}

#[async_fn]
fn awaits() -> u8 {
    next!()
}

fn main() {}
