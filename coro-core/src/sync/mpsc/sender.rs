use core::fmt;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::rc::Rc;

use super::Channel;
use super::error::{SendError, TrySendError};
use crate::sync::{Acquire, Semaphore, TryAcquireError};

/// Sends to a [`channel`](super::channel). Clone it to get more senders.
pub struct Sender<T>(pub(super) Rc<Channel<T>>);

impl<T> Sender<T> {
    /// Waits for room, then sends `message`. Senders get room in the order in which they began to
    /// wait.
    ///
    /// # Errors
    ///
    /// Gives the message back if the receiver is closed or dropped first.
    ///
    /// # Cancellation
    ///
    /// Dropping the future drops the message unsent, and leaves the queue. If it had been given
    /// room, the next waiter gets that.
    pub fn send(&self, message: T) -> Sending<'_, T> {
        Sending { channel: &self.0, acquire: self.0.semaphore.acquire(), message: Some(message) }
    }

    /// Sends `message` without waiting. It never overtakes a sender that waits.
    ///
    /// # Errors
    ///
    /// Gives the message back if the channel is closed or full.
    pub fn try_send(&self, message: T) -> Result<(), TrySendError<T>> {
        match self.0.semaphore.try_acquire() {
            Ok(permit) => permit.forget(),
            Err(TryAcquireError::Closed) => return Err(TrySendError::Closed(message)),
            Err(TryAcquireError::NoPermits) => return Err(TrySendError::Full(message)),
        }
        self.0.push(message);
        Ok(())
    }

    /// Waits until the receiver is closed or dropped.
    ///
    /// # Cancellation
    ///
    /// Dropping the future loses nothing.
    pub fn closed(&self) -> Closed<'_> {
        Closed(self.0.closing.acquire())
    }

    /// Whether the receiver is closed or dropped.
    pub fn is_closed(&self) -> bool {
        self.0.semaphore.is_closed()
    }

    /// How many messages can be sent now without waiting.
    pub fn capacity(&self) -> usize {
        self.0.semaphore.available_permits()
    }

    /// The capacity that the channel was made with.
    pub fn max_capacity(&self) -> usize {
        self.0.max_capacity
    }

    /// Whether both send to the same receiver.
    pub fn same_channel(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Clone for Sender<T> {
    fn clone(&self) -> Self {
        self.0.senders.update(|count| count + 1);
        Self(Rc::clone(&self.0))
    }
}

impl<T> Drop for Sender<T> {
    fn drop(&mut self) {
        self.0.senders.update(|count| count - 1);
        if self.0.senders.get() == 0 {
            self.0.receiver.wake();
        }
    }
}

impl<T> fmt::Debug for Sender<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.describe("Sender", f)
    }
}

/// The future of [`Sender::send`].
#[must_use = "nothing is sent unless this is awaited"]
pub struct Sending<'a, T> {
    channel: &'a Channel<T>,
    acquire: Acquire<&'a Semaphore>,
    message: Option<T>,
}

// The message is never pinned.
impl<T> Unpin for Sending<'_, T> {}

impl<T> Future for Sending<'_, T> {
    type Output = Result<(), SendError<T>>;

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        assert!(self.message.is_some(), "`send` polled after it ended");
        let permit = ready!(self.acquire.poll_take(cx));
        let message = self.message.take().expect("checked above");
        if permit.is_err() {
            return Poll::Ready(Err(SendError(message)));
        }
        self.channel.push(message);
        Poll::Ready(Ok(()))
    }
}

impl<T> fmt::Debug for Sending<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.channel.describe("Sending", f)
    }
}

/// The future of [`Sender::closed`].
#[derive(Debug)]
#[must_use = "it does not wait unless it is awaited"]
pub struct Closed<'a>(Acquire<&'a Semaphore>);

impl Future for Closed<'_> {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        self.0.poll_take(cx).map(drop)
    }
}
