//! The argument `serde` needs the feature of that name.

use coro_core::{async_fn, block_on, yield_now};

#[async_fn(serde)]
fn task() {
    yield_now!();
}

fn main() {
    block_on(task());
}
