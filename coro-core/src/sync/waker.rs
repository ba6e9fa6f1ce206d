//! Keeping and calling wakers, which may be anybody's.

use core::cell::Cell;
use core::task::{Context, Poll, Waker};

use crate::budget;
use crate::contain::contain_panic;

/// A waker's panic goes no further, or it would cost the caller its message and other waiters their
/// wakes.
#[inline]
pub(super) fn wake(waker: Option<Waker>) {
    if let Some(waker) = waker {
        contain_panic(|| waker.wake());
    }
}

/// The waker to keep after a poll with `cx`. Dropping or cloning a waker may run anything, so call
/// this with nothing borrowed or locked, and then check that there is still something to wait for.
#[inline]
pub(super) fn renew(kept: Option<Waker>, cx: &Context<'_>) -> Option<Waker> {
    kept.filter(|kept| kept.will_wake(cx.waker())).or_else(|| Some(cx.waker().clone()))
}

/// The waker of the one task that waits for something.
#[derive(Default)]
pub(super) struct WakerSlot(Cell<Option<Waker>>);

impl WakerSlot {
    /// Ready when `is_ready` says so and the budget allows. Otherwise it keeps the waker.
    #[inline(always)]
    pub(super) fn poll_until(&self, cx: &Context<'_>, is_ready: impl Fn() -> bool) -> Poll<()> {
        if is_ready() {
            return budget::proceed(cx);
        }
        self.0.set(renew(self.0.take(), cx));
        if is_ready() {
            self.wake();
        }
        Poll::Pending
    }

    #[inline]
    pub(super) fn wake(&self) {
        wake(self.0.take());
    }

    /// Lets go of the waker, which holds its task's memory.
    #[inline]
    pub(super) fn clear(&self) {
        self.0.set(None);
    }
}
