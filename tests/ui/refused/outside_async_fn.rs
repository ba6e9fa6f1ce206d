//! The two macros mean nothing by themselves.

use coro_core::{await_task, yield_now};

fn plain() {
    yield_now!();
    await_task!(std::future::ready(()));
}

fn main() {}
