//! Channels, locks, `Notify` and the callback bridge, and other crates' channels on our scheduler.

mod budget;
mod callback;
mod ecosystem;
#[path = "../scheduler/heap.rs"]
mod heap;
mod hostile;
mod memory;
mod mpsc;
mod mutex;
mod notify;
mod oneshot;
mod random;
mod recipes;
mod semaphore;
#[path = "../scheduler/support.rs"]
#[expect(dead_code, reason = "the scheduler's tests use the rest")]
mod support;
mod waiter;
