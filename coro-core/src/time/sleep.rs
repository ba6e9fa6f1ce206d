//! A future that waits for a deadline.

use core::fmt;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use core::time::Duration;

use super::Instant;
use crate::budget;
use crate::driver::{Driver, Timer};

/// Waits until `duration` has passed, counted from this call.
///
/// It never ends early, and an idle thread may sleep up to a millisecond past the deadline. A sleep
/// of [`Duration::MAX`] waits for ever.
///
/// ```
/// use std::time::{Duration, Instant};
///
/// let start = Instant::now();
/// coro_core::block_on(coro_core::time::sleep(Duration::from_millis(5)));
/// assert!(start.elapsed() >= Duration::from_millis(5));
/// ```
///
/// # Cancellation
///
/// Dropping the future removes its timer at once.
///
/// # Panics
///
/// The future panics if it is polled on a thread where no [`Scheduler`](crate::Scheduler) is
/// running. It can be made and dropped anywhere.
pub fn sleep(duration: Duration) -> Sleep {
    sleep_until(Instant::now() + duration)
}

/// Like [`sleep`], but waits until `deadline`, which is our [`Instant`] or std's.
///
/// # Cancellation
///
/// Dropping the future removes its timer at once.
pub fn sleep_until(deadline: impl Into<Instant>) -> Sleep {
    Sleep(Timer::new(deadline.into().0))
}

/// The future of [`sleep`]. It is `Send` and `Unpin`, and uses whichever scheduler polled it last.
#[must_use = "a sleep does nothing unless it is awaited"]
pub struct Sleep(Timer);

impl Sleep {
    /// When the sleep ends.
    pub fn deadline(&self) -> Instant {
        Instant(self.0.deadline())
    }

    /// Whether the deadline has come.
    pub fn is_elapsed(&self) -> bool {
        self.0.has_fired() || self.deadline() <= Instant::now()
    }

    /// Gives the sleep a new deadline, even if it has ended. A task that waits for it goes on
    /// waiting, for the new one.
    ///
    /// ```
    /// use coro_core::time::{Duration, Instant, sleep};
    ///
    /// let mut nap = sleep(Duration::MAX);
    /// nap.reset(Instant::now());
    /// coro_core::block_on(nap);
    /// ```
    pub fn reset(&mut self, deadline: impl Into<Instant>) {
        self.0.reset(deadline.into().0);
    }
}

impl Future for Sleep {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if !self.0.has_fired() {
            ready!(Driver::with_current(|driver| self.0.poll(driver, cx.waker())).expect(
                "a timer of `coro_core::time` was polled outside a coro scheduler, where nothing \
                 would wake it; await it under `coro_core::block_on` or in a task from \
                 `coro_core::spawn`",
            ));
        }
        // A loop over sleeps that are already due must still give up the thread.
        budget::proceed(cx)
    }
}

impl fmt::Debug for Sleep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sleep").field("deadline", &self.deadline()).finish_non_exhaustive()
    }
}
