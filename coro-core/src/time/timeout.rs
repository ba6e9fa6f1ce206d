//! A future with a deadline.

use core::pin::Pin;
use core::task::{Context, Poll, ready};
use core::time::Duration;
use core::{fmt, mem};

use super::{Elapsed, Instant, Sleep, sleep_until};
use crate::budget;
use crate::future::watch::{Label, Walk, Walked, WatchedBranch, Written, walked};

/// Waits for `future`, but for no longer than `duration`, counted from this call.
///
/// The future is polled before the time is looked at, so one that is ready wins even if it is
/// late. A timeout cannot interrupt a poll that blocks.
///
/// ```
/// use coro_core::block_on;
/// use coro_core::time::{Duration, sleep, timeout};
///
/// assert_eq!(block_on(timeout(Duration::ZERO, async { 7 })), Ok(7));
/// assert!(block_on(timeout(Duration::from_millis(1), sleep(Duration::MAX))).is_err());
/// ```
///
/// # Cancellation
///
/// Dropping the timeout, as awaiting it does in the end, drops `future` and removes the timer.
/// To go on with a future after it has timed out, pin it and pass a `&mut` to it.
///
/// # Panics
///
/// As [`sleep`](super::sleep()) does, if `future` is not ready.
pub fn timeout<F: IntoFuture>(duration: Duration, future: F) -> Timeout<F::IntoFuture> {
    timeout_at(Instant::now() + duration, future)
}

/// Like [`timeout`], but gives up at `deadline`, which is our [`Instant`] or std's.
///
/// # Cancellation
///
/// Dropping the timeout drops `future` and removes the timer.
pub fn timeout_at<F: IntoFuture>(
    deadline: impl Into<Instant>,
    future: F,
) -> Timeout<F::IntoFuture> {
    let (future, sleep) = (future.into_future(), sleep_until(deadline));
    let watched_sleep = WatchedBranch::new(Label::of(&sleep, "timeout", Written::Argument(0)));
    let watched_future = WatchedBranch::new(Label::of(&future, "timeout", Written::Argument(1)));
    walked(Timeout { future, sleep, watched_future, watched_sleep, has_yielded: false })
}

pin_project_lite::pin_project! {
    /// The future of [`timeout`].
    #[must_use = "a timeout does nothing unless it is awaited"]
    pub struct Timeout<F> {
        #[pin]
        future: F,
        sleep: Sleep,
        watched_future: WatchedBranch,
        watched_sleep: WatchedBranch,
        has_yielded: bool,
    }
}

impl<F> Timeout<F> {
    /// The future inside.
    pub fn get_ref(&self) -> &F {
        &self.future
    }

    /// The future inside.
    pub fn get_mut(&mut self) -> &mut F {
        &mut self.future
    }

    /// Removes the timer, and gives the future back.
    pub fn into_inner(self) -> F {
        self.future
    }
}

impl<F: Future> Future for Timeout<F> {
    type Output = Result<F::Output, Elapsed>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let this = self.project();
        if let Poll::Ready(output) = this.watched_future.poll(1, cx, |cx| this.future.poll(cx)) {
            return Poll::Ready(Ok(output));
        }
        ready!(budget::unconstrained(|| this
            .watched_sleep
            .poll(0, cx, |cx| Pin::new(this.sleep).poll(cx))));
        // A loop over expired timeouts must give up the thread. But only once for each, or a future
        // that spends the whole budget at every poll would never time out.
        if !mem::replace(this.has_yielded, true) {
            ready!(budget::proceed(cx));
        }
        Poll::Ready(Err(Elapsed(())))
    }
}

impl<F> Walked for Timeout<F> {
    fn walk(&self, walk: &mut Walk<'_>) {
        walk.child(&self.future);
    }
}

impl<F: fmt::Debug> fmt::Debug for Timeout<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Timeout");
        fields.field("future", &self.future).field("sleep", &self.sleep).finish_non_exhaustive()
    }
}
