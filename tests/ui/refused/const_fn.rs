//! A future cannot be made in a constant.

use coro_core::async_fn;

#[async_fn]
const fn one() -> u32 {
    1
}

fn main() {}
