//! Tasks, timers and channels that need neither `std` nor an allocator.
//!
//! Everything lives in a `static`, and is shared with interrupts under a [`critical_section`], of
//! which the program links one implementation.
//!
//! ```
//! use coro_core::embedded::{Channel, ReadyQueue, task_pool};
//! use coro_core::{async_fn, await_task};
//!
//! static READY: ReadyQueue = ReadyQueue::new();
//! static KEYS: Channel<char, 4> = Channel::new();
//! task_pool!(static READERS: [expect_key; 1]);
//!
//! #[async_fn]
//! fn expect_key(key: char) {
//!     assert_eq!(await_task!(KEYS.recv()), Ok(key));
//! }
//!
//! let mut scheduler = READY.claim().unwrap();
//! READERS.spawn(scheduler.spawner(), expect_key('y')).unwrap();
//! // A microcontroller would sleep here, and an interrupt would send.
//! scheduler.run(|| KEYS.try_send('y').unwrap());
//! ```

mod channel;
mod clock;
mod error;
#[doc(hidden)]
pub mod layout;
mod pool;
mod scheduler;
mod task;
mod timers;
mod wait_queue;

pub use channel::{Channel, Receiving, Sending};
pub use clock::{Clock, Tick};
pub use error::{Full, TooManyWaiters};
pub use pool::Pool;
pub use scheduler::{Scheduler, Spawner};
pub use task::ReadyQueue;
pub use timers::{Sleep, Timers};

#[doc(inline)]
pub use crate::__task_pool as task_pool;
