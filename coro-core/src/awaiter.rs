//! Something to wait for, written in three steps: begin, poll and end.

use core::pin::Pin;
use core::task::{Context, Poll, ready};

/// An operation that is started, checked until it is done, and then cleaned up.
///
/// [`wait`](Self::wait) makes a future of it, which needs no pinning code. To await a type of your
/// own without that call, give it an `IntoFuture` that makes the call, as here. (Rust does not let
/// this crate do so for every awaiter.)
///
/// ```
/// use std::task::{Context, Poll};
/// use coro_core::{Awaiter, Wait};
///
/// struct Countdown(u32);
///
/// impl Awaiter for Countdown {
///     type Output = &'static str;
///
///     fn poll(&mut self, cx: &mut Context<'_>) -> Poll<Self::Output> {
///         if self.0 == 0 {
///             return Poll::Ready("lift-off");
///         }
///         self.0 -= 1;
///         cx.waker().wake_by_ref();
///         Poll::Pending
///     }
/// }
///
/// impl IntoFuture for Countdown {
///     type Output = &'static str;
///     type IntoFuture = Wait<Self>;
///
///     fn into_future(self) -> Wait<Self> {
///         self.wait()
///     }
/// }
///
/// # #[cfg(feature = "std")]
/// assert_eq!(coro_core::block_on(Countdown(3)), "lift-off");
/// ```
pub trait Awaiter {
    /// What the wait gives.
    type Output;

    /// Starts the operation. Called once, just before the first `poll`.
    fn begin(&mut self) {}

    /// Checks on the operation. After `Pending` it is called again only when the waker in `cx` is.
    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<Self::Output>;

    /// Cleans up. Called once if `begin` returned, whether the wait finished or was dropped.
    fn end(&mut self) {}

    /// Makes a future that goes through the three steps.
    ///
    /// # Cancellation
    ///
    /// Dropping the future calls [`end`](Self::end), if it had begun and not yet ended.
    fn wait(self) -> Wait<Self>
    where
        Self: Sized,
    {
        Wait { awaiter: self, step: Step::Unstarted }
    }
}

/// The future of [`Awaiter::wait`].
#[derive(Debug)]
#[must_use = "an awaiter does not begin unless it is awaited"]
pub struct Wait<A: Awaiter> {
    awaiter: A,
    step: Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    Unstarted,
    Begun,
    Ended,
}

impl<A: Awaiter> Wait<A> {
    fn end(&mut self) {
        if self.step == Step::Begun {
            // First, so that an `end` that panics is not called again.
            self.step = Step::Ended;
            self.awaiter.end();
        }
    }
}

impl<A: Awaiter> Future for Wait<A> {
    type Output = A::Output;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<A::Output> {
        assert!(self.step != Step::Ended, "awaiter polled after it ended");
        if self.step == Step::Unstarted {
            self.awaiter.begin();
            self.step = Step::Begun;
        }
        let output = ready!(self.awaiter.poll(cx));
        self.end();
        Poll::Ready(output)
    }
}

impl<A: Awaiter> Drop for Wait<A> {
    fn drop(&mut self) {
        self.end();
    }
}

// The awaiter is never pinned.
impl<A: Awaiter> Unpin for Wait<A> {}
