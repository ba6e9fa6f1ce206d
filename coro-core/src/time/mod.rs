//! Waiting for time to pass, on the real clock or a [virtual](pause) one.
//!
//! A timer is set when its future is first polled. Timers fire by deadline, then in the order set,
//! and never early. The futures can be made and dropped anywhere, but one that has to wait panics
//! if it is polled on a thread where no [`Scheduler`](crate::Scheduler) is running.

mod clock;
pub mod error;
mod instant;
mod interval;
mod sleep;
mod timeout;

#[doc(no_inline)]
pub use core::time::Duration;

pub use clock::{advance, pause, resume};
pub use error::Elapsed;
pub use instant::Instant;
pub use interval::{Interval, MissedTickBehavior, interval, interval_at};
pub use sleep::{Sleep, sleep, sleep_until};
pub use timeout::{Timeout, timeout, timeout_at};
