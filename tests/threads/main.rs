//! `spawn_blocking` and the work-stealing pool.

mod blocking;
mod example;
mod fairness;
mod shutdown;
#[cfg(feature = "net")]
mod sockets;
mod stress;
#[allow(dead_code)]
#[path = "../scheduler/support.rs"]
mod support;
mod tasks;
mod timers;
mod waiting;
