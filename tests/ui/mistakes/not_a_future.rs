//! The operand is blamed.

use coro_core::{async_fn, await_task};

#[async_fn]
fn wait() {
    await_task!(3);
}

fn main() {}
