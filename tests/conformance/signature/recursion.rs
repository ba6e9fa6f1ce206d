//! A function awaits itself through `Box::pin`.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn fib(n: u32) -> u32 {
    if n < 2 {
        yield_now!();
        return n;
    }
    await_task!(Box::pin(fib(n - 1))) + await_task!(Box::pin(fib(n - 2)))
}

pub fn main() {
    run(fib(4));
}
