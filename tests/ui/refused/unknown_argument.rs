//! The attribute names the arguments that it takes.

use coro_core::async_fn;

#[async_fn(send)]
fn task() {}

fn main() {}
