//! A struct has no function to convert.

use coro_core::async_fn;

#[async_fn]
struct Task;

fn main() {}
