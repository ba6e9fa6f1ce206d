use core::fmt;
use core::pin::Pin;
use core::task::{Context, Poll};
use std::rc::Rc;

use super::Channel;
use super::error::TryRecvError;

/// Receives from a [`channel`](super::channel). Dropping it closes the channel and drops the
/// messages in it.
pub struct Receiver<T>(pub(super) Rc<Channel<T>>);

impl<T> Receiver<T> {
    /// Waits for the next message. Gives `None` once the channel is [closed](Self::is_closed) and
    /// empty.
    ///
    /// # Cancellation
    ///
    /// Dropping the future loses nothing: a message leaves the channel only as it is returned.
    pub fn recv(&mut self) -> Recv<'_, T> {
        Recv(self)
    }

    /// One poll of [`recv`](Self::recv). Only the waker of the latest call is woken.
    #[inline(always)]
    pub fn poll_recv(&mut self, cx: &mut Context<'_>) -> Poll<Option<T>> {
        let channel = &*self.0;
        let has_answer = || channel.len() > 0 || channel.is_closed();
        channel.receiver.poll_until(cx, has_answer).map(|()| channel.pop())
    }

    /// Takes the next message without waiting.
    ///
    /// # Errors
    ///
    /// If there is none. The error says whether one can still come.
    pub fn try_recv(&mut self) -> Result<T, TryRecvError> {
        self.0.pop().ok_or_else(|| match self.is_closed() {
            true => TryRecvError::Disconnected,
            false => TryRecvError::Empty,
        })
    }

    /// Fails every send from now on, those that wait included. The messages that are in the channel
    /// can still be received.
    pub fn close(&mut self) {
        self.0.close();
        self.0.receiver.wake();
    }

    /// Whether [`close`](Self::close) was called or every sender is gone. Messages may be left.
    pub fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    /// How many messages are in the channel.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether no message is in the channel.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many messages can be sent now without waiting.
    pub fn capacity(&self) -> usize {
        self.0.semaphore.available_permits()
    }

    /// The capacity that the channel was made with.
    pub fn max_capacity(&self) -> usize {
        self.0.max_capacity
    }
}

impl<T> Drop for Receiver<T> {
    fn drop(&mut self) {
        self.0.close();
        // Now, and not with the last sender: a message may hold a sender, or a reply that a task
        // is waiting for.
        let unread = self.0.messages.take();
        self.0.semaphore.add_permits(unread.len());
        self.0.receiver.clear();
    }
}

impl<T> fmt::Debug for Receiver<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.describe("Receiver", f)
    }
}

/// The future of [`Receiver::recv`].
#[must_use = "nothing is received unless this is awaited"]
pub struct Recv<'a, T>(&'a mut Receiver<T>);

impl<T> Future for Recv<'_, T> {
    type Output = Option<T>;

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<T>> {
        self.0.poll_recv(cx)
    }
}

impl<T> fmt::Debug for Recv<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Recv").field(&self.0).finish()
    }
}
