//! A large future is copied on the stack no more often than under tokio.

#[path = "../support/stack.rs"]
mod support;

use coro_core::block_on;
use coro_core::threads::{self, Pool};

use support::{machine, native, with_stack_for};

#[test]
fn block_on_takes_three_times_the_future() {
    with_stack_for(3, || Pool::new(1).block_on(native()));
    with_stack_for(3, || Pool::new(1).block_on(machine()));
}

/// A worker's stack is smaller than these futures, so it can run only one that is never copied there.
#[test]
fn spawn_takes_three_times_the_future_and_the_worker_none() {
    with_stack_for(3, || block_on(Pool::new(1).spawn(native())).unwrap());
    with_stack_for(3, || block_on(Pool::new(1).handle().spawn(native())).unwrap());
    with_stack_for(3, || Pool::new(1).block_on(async { threads::spawn(native()).await }).unwrap());
}
