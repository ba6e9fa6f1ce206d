//! Code that never runs still needs its `unsafe` block.
//! Native error: E0133

use coro_core::{async_fn, await_task};

#[async_fn]
#[allow(unreachable_code)]
fn read(pointer: *const u8) -> u8 {
    await_task!(async {});
    return 0;
    *pointer
}

fn main() {}
