//! Channels, the mutex and the callback bridge, and other crates' channels on our scheduler.

mod budget;
mod callback;
mod ecosystem;
#[path = "../scheduler/heap.rs"]
mod heap;
mod hostile;
mod memory;
mod mpsc;
mod mutex;
mod oneshot;
mod random;
#[path = "../scheduler/support.rs"]
#[allow(dead_code, reason = "shared with the scheduler's tests")]
mod support;
mod waiter;
