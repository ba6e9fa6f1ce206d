//! A channel for one value, on one thread. From another thread, use
//! [`from_callback`](super::from_callback).
//!
//! ```
//! use coro_core::sync::oneshot;
//! use coro_core::{block_on, spawn};
//!
//! let (sender, receiver) = oneshot::channel();
//! spawn(async move { sender.send(42) });
//! assert_eq!(block_on(receiver), Ok(42));
//! ```

pub mod error;

use core::cell::Cell;
use core::fmt;
use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::rc::Rc;

use super::waker::WakerSlot;
use error::{RecvError, TryRecvError};

/// Makes a channel for one value. Await the receiver to get it.
pub fn channel<T>() -> (Sender<T>, Receiver<T>) {
    let channel = Rc::new(Channel {
        value: Cell::new(None),
        state: Cell::new(State::Open),
        sender: WakerSlot::default(),
        receiver: WakerSlot::default(),
    });
    (Sender(Rc::clone(&channel)), Receiver(channel))
}

struct Channel<T> {
    value: Cell<Option<T>>,
    state: Cell<State>,
    sender: WakerSlot,
    receiver: WakerSlot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Open,
    /// The value is there.
    Sent,
    /// No value will come.
    Closed,
    /// The receiver has given its value or its error, or is gone.
    Terminated,
}

impl<T> Channel<T> {
    fn is_open(&self) -> bool {
        self.state.get() == State::Open
    }

    fn close(&self) {
        if self.is_open() {
            self.state.set(State::Closed);
        }
    }

    fn terminate(&self) -> Option<T> {
        self.state.set(State::Terminated);
        self.value.take()
    }
}

/// Sends the value of a [`channel`]. Dropping it unused gives the receiver an error.
pub struct Sender<T>(Rc<Channel<T>>);

impl<T> Sender<T> {
    /// Sends `value`. It never waits.
    ///
    /// # Errors
    ///
    /// Gives the value back if the receiver is closed or dropped.
    pub fn send(self, value: T) -> Result<(), T> {
        if self.is_closed() {
            return Err(value);
        }
        self.0.value.set(Some(value));
        self.0.state.set(State::Sent);
        // Dropping `self` wakes the receiver.
        Ok(())
    }

    /// Whether the receiver is closed or dropped.
    pub fn is_closed(&self) -> bool {
        !self.0.is_open()
    }

    /// Waits until the receiver is closed or dropped, so that work on the value can stop.
    ///
    /// # Cancellation
    ///
    /// Dropping the future loses nothing.
    pub fn closed(&mut self) -> impl Future<Output = ()> + Unpin {
        poll_fn(|cx| self.poll_closed(cx))
    }

    /// One poll of [`closed`](Self::closed). Only the waker of the latest call is woken.
    pub fn poll_closed(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        self.0.sender.poll_until(cx, || self.is_closed())
    }
}

impl<T> Drop for Sender<T> {
    fn drop(&mut self) {
        self.0.close();
        self.0.receiver.wake();
        self.0.sender.clear();
    }
}

impl<T> fmt::Debug for Sender<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sender").field(&self.0.state.get()).finish()
    }
}

/// A future of the value of a [`channel`], or of an error if none will come.
///
/// # Cancellation
///
/// Dropping it closes the channel, and drops a value that was sent. To give up a wait and lose
/// nothing, await `&mut receiver`.
///
/// # Panics
///
/// If it is polled when it [is terminated](Self::is_terminated).
pub struct Receiver<T>(Rc<Channel<T>>);

impl<T> Receiver<T> {
    /// Takes the value without waiting.
    ///
    /// # Errors
    ///
    /// If it is not there. The error says whether it can still come.
    pub fn try_recv(&mut self) -> Result<T, TryRecvError> {
        if self.0.is_open() {
            return Err(TryRecvError::Empty);
        }
        self.0.terminate().ok_or(TryRecvError::Closed)
    }

    /// Fails a send that is yet to come. A value that was sent can still be received.
    pub fn close(&mut self) {
        self.0.close();
        self.0.sender.wake();
        self.0.receiver.wake();
    }

    /// Whether no value is in the channel.
    pub fn is_empty(&self) -> bool {
        self.0.state.get() != State::Sent
    }

    /// Whether it has given the value, or said that none will come.
    pub fn is_terminated(&self) -> bool {
        self.0.state.get() == State::Terminated
    }
}

impl<T> Future for Receiver<T> {
    type Output = Result<T, RecvError>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        assert!(!self.is_terminated(), "oneshot receiver polled after it ended");
        ready!(self.0.receiver.poll_until(cx, || !self.0.is_open()));
        Poll::Ready(self.0.terminate().ok_or(RecvError(())))
    }
}

impl<T> Drop for Receiver<T> {
    fn drop(&mut self) {
        let _unread = self.0.terminate();
        self.0.sender.wake();
        self.0.receiver.clear();
    }
}

impl<T> fmt::Debug for Receiver<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Receiver").field(&self.0.state.get()).finish()
    }
}
