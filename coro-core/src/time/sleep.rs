//! A future that waits for a deadline.

use core::fmt;
use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use crate::driver::{Driver, Moment, Timer};

/// Waits until `duration` has passed, counted from this call.
///
/// It never ends early, and an idle thread may sleep up to a millisecond past the deadline. Even a
/// sleep of zero lets other tasks run, and one of [`Duration::MAX`] waits for ever. Sleeps end in
/// the order of their deadlines, then of their first polls.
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
    Sleep(Timer::new(Moment::now().after(duration)))
}

/// The future of [`sleep`]. It is `Send`, and uses whichever scheduler polled it last.
#[must_use = "a sleep does nothing unless it is awaited"]
pub struct Sleep(Timer);

impl Future for Sleep {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if self.0.has_fired() {
            return Poll::Ready(());
        }
        Driver::with_current(|driver| self.0.poll(driver, cx.waker())).expect(
            "`coro_core::time::sleep` was polled outside a coro scheduler, where nothing would \
             wake it; await it under `coro_core::block_on` or in a task from `coro_core::spawn`",
        )
    }
}

impl fmt::Debug for Sleep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sleep").field("deadline", &self.0.deadline()).finish_non_exhaustive()
    }
}
