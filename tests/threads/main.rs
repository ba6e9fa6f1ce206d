//! `spawn_blocking` and the work-stealing pool.

mod blocking;
#[cfg(all(feature = "net", target_os = "linux"))]
mod descriptors;
mod example;
mod fairness;
mod shutdown;
#[cfg(feature = "net")]
mod sockets;
mod stack;
mod stress;
#[expect(dead_code, reason = "the scheduler's tests use the rest")]
#[path = "../scheduler/support.rs"]
mod support;
mod tasks;
mod timers;
mod waiting;
