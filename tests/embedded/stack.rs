//! How often a large future is copied on the stack.

#[path = "../support/stack.rs"]
mod support;

use coro_core::embedded::{Pool, ReadyQueue};

use support::{SIZE, machine, native, with_stack_for};

/// That is tokio's three, and the caller's room for a `Full`, which would hand the future back.
#[test]
fn spawn_takes_four_times_the_future() {
    macro_rules! run {
        ($future:expr) => {{
            static READY: ReadyQueue = ReadyQueue::new();
            static POOL: Pool<{ SIZE + 256 }, 8, 1> = Pool::new();
            let mut scheduler = READY.claim().unwrap();
            assert!(POOL.spawn(scheduler.spawner(), $future).is_ok());
            scheduler.run(|| panic!("it slept"));
        }};
    }

    with_stack_for(4, || run!(native()));
    with_stack_for(4, || run!(machine()));
}
