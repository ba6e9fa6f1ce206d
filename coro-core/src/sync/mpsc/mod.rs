//! A bounded channel from many senders to one receiver, on one thread.
//!
//! ```
//! use coro_core::sync::mpsc;
//! use coro_core::{block_on, spawn};
//!
//! let (sender, mut receiver) = mpsc::channel(1);
//! spawn(async move {
//!     for word in ["one", "two"] {
//!         sender.send(word).await.unwrap();
//!     }
//! });
//! block_on(async {
//!     assert_eq!(receiver.recv().await, Some("one"));
//!     assert_eq!(receiver.recv().await, Some("two"));
//!     assert_eq!(receiver.recv().await, None);
//! });
//! ```

pub mod error;
mod receiver;
mod sender;

use core::cell::{Cell, RefCell};
use core::fmt;
use std::collections::VecDeque;
use std::rc::Rc;

pub use receiver::{Receiver, Recv};
pub use sender::{Closed, Sender, Sending};

use super::Semaphore;
use super::waker::WakerSlot;

/// The capacity that an empty channel keeps after a burst.
const KEPT_CAPACITY: usize = 256;

/// Makes a channel that holds up to `capacity` messages. Senders wait while it is full.
///
/// Memory follows the messages that are in it, so `usize::MAX` makes an unbounded channel.
///
/// # Panics
///
/// If `capacity` is zero.
#[track_caller]
pub fn channel<T>(capacity: usize) -> (Sender<T>, Receiver<T>) {
    assert!(capacity > 0, "an mpsc channel needs a capacity of at least 1");
    let channel = Rc::new(Channel {
        messages: RefCell::default(),
        semaphore: Semaphore::new(capacity),
        closing: Semaphore::new(0),
        receiver: WakerSlot::default(),
        senders: Cell::new(1),
        max_capacity: capacity,
    });
    (Sender(Rc::clone(&channel)), Receiver(channel))
}

struct Channel<T> {
    messages: RefCell<VecDeque<T>>,
    /// Sending a message takes a permit, and receiving it gives the permit back.
    semaphore: Semaphore,
    /// Has no permits, so a wait here ends only when the channel closes.
    closing: Semaphore,
    receiver: WakerSlot,
    senders: Cell<usize>,
    max_capacity: usize,
}

// A send or a receive is so short that calls would be a large part of it, hence `inline(always)`.
impl<T> Channel<T> {
    /// The caller has taken a permit of `semaphore`.
    #[inline(always)]
    fn push(&self, message: T) {
        self.messages.borrow_mut().push_back(message);
        self.receiver.wake();
    }

    #[inline(always)]
    fn pop(&self) -> Option<T> {
        let mut messages = self.messages.borrow_mut();
        let message = messages.pop_front()?;
        if messages.capacity() > KEPT_CAPACITY && messages.is_empty() {
            messages.shrink_to(KEPT_CAPACITY);
        }
        drop(messages);
        self.semaphore.add_permits(1);
        Some(message)
    }

    fn close(&self) {
        self.semaphore.close();
        self.closing.close();
    }

    #[inline]
    fn len(&self) -> usize {
        self.messages.borrow().len()
    }

    /// Whether no more messages can come in.
    #[inline]
    fn is_closed(&self) -> bool {
        self.semaphore.is_closed() || self.senders.get() == 0
    }

    fn describe(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(name)
            .field("len", &self.len())
            .field("max_capacity", &self.max_capacity)
            .field("is_closed", &self.is_closed())
            .finish()
    }
}
