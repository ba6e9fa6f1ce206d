//! Using more than one thread. It needs the feature `threads`.
//!
//! | To run | Use |
//! | --- | --- |
//! | A closure that blocks or computes | [`coro_core::spawn_blocking`](crate::spawn_blocking) |
//! | The same, from a pool's task | [`spawn_blocking`] |
//! | `Send` tasks on several cores | [`Pool`], and [`spawn`] inside it |
//!
//! Timers and sockets work in a pool's tasks. A worker has no [`Scheduler`](crate::Scheduler), so
//! whatever needs one panics there: [`coro_core::spawn`](crate::spawn), `block_on`, `time::pause`.

mod blocking;
mod idle;
pub(crate) mod job;
mod join;
mod lookout;
mod pool;
mod roster;
mod shared;
mod task;
mod worker;

pub use blocking::{BlockingPool, spawn_blocking};
pub use join::JoinHandle;
pub use pool::{Handle, Pool, spawn};
pub(crate) use worker::is_worker;
