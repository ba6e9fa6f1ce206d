//! A wait for permits, and how it fails.

use core::ops::Deref;
use core::pin::Pin;
use core::task::{Context, Poll, ready};

use super::{Permit, Semaphore};
use crate::budget;
use crate::error::impl_error;
use crate::sync::wait_queue::WaiterKey;
use crate::sync::waker::{renew, wake};

/// The future of [`Semaphore::acquire`] and its kin. It joins the queue when first polled.
#[derive(Debug)]
#[must_use = "no permit is taken unless this is awaited"]
pub struct Acquire<S: Deref<Target = Semaphore>> {
    semaphore: S,
    permits: u32,
    key: Option<WaiterKey>,
}

impl<S: Deref<Target = Semaphore>> Acquire<S> {
    pub(super) fn new(semaphore: S, permits: u32) -> Self {
        Self { semaphore, permits, key: None }
    }

    /// After `Ok`, the permits are the caller's to give back.
    #[inline]
    pub(in crate::sync) fn poll_take(
        &mut self,
        cx: &Context<'_>,
    ) -> Poll<Result<(), AcquireError>> {
        let semaphore = &*self.semaphore;
        let left = semaphore.available_permits().checked_sub(self.permits as usize);
        if self.key.is_some() || (left.is_none() && !semaphore.is_closed()) {
            return self.poll_queued(cx);
        }
        ready!(budget::proceed(cx));
        let left = left.filter(|_| !semaphore.is_closed()).ok_or(AcquireError(()))?;
        semaphore.permits.set(left);
        Poll::Ready(Ok(()))
    }

    /// Spends no budget: a task that had to wait has given up the thread already.
    #[inline(never)]
    fn poll_queued(&mut self, cx: &Context<'_>) -> Poll<Result<(), AcquireError>> {
        if self.semaphore.is_closed() {
            self.cancel();
            return Poll::Ready(Err(AcquireError(())));
        }
        let Semaphore { permits, waiters, .. } = &*self.semaphore;
        let mut queue = waiters.borrow_mut();
        // It takes what is available, so that nobody who comes later can.
        let enqueue = || queue.push_back(self.permits as usize - permits.take());
        let key = *self.key.get_or_insert_with(enqueue);
        if queue.get(key).needed == 0 {
            queue.remove(key);
            self.key = None;
            return Poll::Ready(Ok(()));
        }
        let kept = queue.get(key).waker.take();
        drop(queue);
        let waker = renew(kept, cx);
        match self.is_waiting() {
            true => waiters.borrow_mut().get(key).waker = waker,
            false => wake(waker),
        }
        Poll::Pending
    }

    pub(in crate::sync) fn is_waiting(&self) -> bool {
        self.key.is_some_and(|key| self.semaphore.waiters.borrow().is_linked(key))
    }

    /// Leaves the queue. The permits that it had been given are the caller's.
    pub(in crate::sync) fn leave(&mut self) -> usize {
        let Some(key) = self.key.take() else { return 0 };
        let waiter = self.semaphore.waiters.borrow_mut().remove(key);
        self.permits as usize - waiter.needed
    }

    #[cold]
    fn cancel(&mut self) {
        let unused = self.leave();
        self.semaphore.add_permits(unused);
    }
}

impl<S: Deref<Target = Semaphore> + Clone + Unpin> Future for Acquire<S> {
    type Output = Result<Permit<S>, AcquireError>;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        ready!(self.poll_take(cx))?;
        Poll::Ready(Ok(Permit { semaphore: self.semaphore.clone(), permits: self.permits }))
    }
}

impl<S: Deref<Target = Semaphore>> Drop for Acquire<S> {
    #[inline]
    fn drop(&mut self) {
        if self.key.is_some() {
            self.cancel();
        }
    }
}

/// The semaphore is [closed](Semaphore::close).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AcquireError(());

impl_error!(AcquireError { _ => "semaphore closed" });

/// Why [`Semaphore::try_acquire`] gave no permit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TryAcquireError {
    /// The semaphore is [closed](Semaphore::close).
    Closed,
    /// Too few are available now.
    NoPermits,
}

impl_error!(TryAcquireError {
    Self::Closed => "semaphore closed",
    Self::NoPermits => "no permits available",
});
