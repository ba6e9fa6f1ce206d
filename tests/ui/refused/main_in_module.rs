//! Only the real `main` may block.

use coro_core::async_fn;

mod inner {
    #[super::async_fn]
    pub fn main() {}
}

const _: fn() = inner::main;

fn main() {}
