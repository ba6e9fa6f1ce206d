//! Waking tasks without giving them a value: a semaphore that stores at most one permit.

use core::cell::Cell;
use core::pin::Pin;
use core::task::{Context, Poll, Waker, ready};

use super::{Acquire, Semaphore};
use crate::budget;

/// Tells one waiting task, or all of them, that something has happened.
///
/// It is not `Sync`: share it among the tasks of one thread, with an `Rc`.
///
/// ```
/// let notify = coro_core::sync::Notify::new();
/// let notified = notify.notified();
/// notify.notify_waiters();
/// coro_core::block_on(notified);
/// ```
#[derive(Debug)]
pub struct Notify {
    semaphore: Semaphore,
    /// Counts the calls of `notify_waiters`.
    generation: Cell<u64>,
}

impl Notify {
    /// Makes one with no stored permit. It allocates only when a task has to wait.
    pub const fn new() -> Self {
        Self { semaphore: Semaphore::new(0), generation: Cell::new(0) }
    }

    /// Waits for a notification. [`notify_waiters`](Self::notify_waiters) reaches the future from
    /// now on. It joins the queue for [`notify_one`](Self::notify_one) when first polled.
    ///
    /// # Cancellation
    ///
    /// Dropping the future leaves the queue. If `notify_one` had chosen it, the next waiter is
    /// notified, or the permit is stored.
    pub fn notified(&self) -> Notified<'_> {
        let generation = self.generation.get();
        Notified { notify: self, acquire: self.semaphore.acquire(), generation, is_done: false }
    }

    /// Wakes the task that has waited longest. If none waits, it stores a permit, which ends the
    /// next wait at once. At most one is stored.
    pub fn notify_one(&self) {
        if self.semaphore.available_permits() == 0 {
            self.semaphore.add_permits(1);
        }
    }

    /// Ends the wait of every [`Notified`] that exists now, polled or not. It stores no permit.
    pub fn notify_waiters(&self) {
        self.generation.update(|generation| generation + 1);
        self.semaphore.wake_all();
    }
}

impl Default for Notify {
    fn default() -> Self {
        Self::new()
    }
}

/// The future of [`Notify::notified`]. Once it is ready, it stays so.
#[derive(Debug)]
#[must_use = "it does not wait unless it is awaited"]
pub struct Notified<'a> {
    notify: &'a Notify,
    acquire: Acquire<&'a Semaphore>,
    generation: u64,
    is_done: bool,
}

impl Notified<'_> {
    /// Joins the queue without waiting, and says whether it has been notified. Call it before
    /// checking a condition, so that a `notify_one` after the check counts for this future.
    pub fn enable(self: Pin<&mut Self>) -> bool {
        let mut cx = Context::from_waker(Waker::noop());
        // A future that is in the queue keeps its waker.
        !self.acquire.is_waiting() && budget::unconstrained(|| self.poll(&mut cx).is_ready())
    }
}

impl Future for Notified<'_> {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        if self.is_done || self.generation != self.notify.generation.get() {
            ready!(budget::proceed(cx));
            self.acquire.leave();
        } else {
            ready!(self.acquire.poll_take(cx)).expect("its semaphore is never closed");
        }
        self.is_done = true;
        Poll::Ready(())
    }
}

impl Drop for Notified<'_> {
    fn drop(&mut self) {
        if self.acquire.leave() > 0 {
            self.notify.notify_one();
        }
    }
}
