//! Using more than one thread. The pool needs the feature `threads`; for closures, `blocking` is
//! enough.
//!
//! | To run | Use |
//! | --- | --- |
//! | A closure that blocks or computes | [`coro_core::spawn_blocking`](crate::spawn_blocking) |
//! | The same, from a pool's task | [`spawn_blocking`] |
//! | `Send` tasks on several cores | `Pool`, and `threads::spawn` inside it |
//!
//! Timers and sockets work in a pool's tasks. A worker has no [`Scheduler`](crate::Scheduler), so
//! whatever needs one panics there: [`coro_core::spawn`](crate::spawn), `block_on`, `time::pause`.

pub(crate) mod blocking;
#[cfg(feature = "threads")]
mod idle;
#[cfg(feature = "threads")]
mod io_parker;
pub(crate) mod job;
mod join;
#[cfg(feature = "threads")]
mod owned_tasks;
#[cfg(feature = "threads")]
mod pool;
#[cfg(feature = "threads")]
mod shared;
#[cfg(feature = "threads")]
mod task;
#[cfg(feature = "threads")]
mod worker;

pub use blocking::{BlockingPool, spawn_blocking};
pub use join::JoinHandle;
#[cfg(feature = "threads")]
pub use pool::{Handle, Pool, spawn};
