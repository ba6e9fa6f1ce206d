//! The attribute goes on functions only.

use coro_core::async_fn;

#[async_fn]
struct Task;

fn main() {}
