//! Why a message was not sent or received.

use core::fmt;

use crate::error::impl_error;

/// The receiver is closed or dropped. Holds the message that was not sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SendError<T>(pub T);

impl_error!(SendError<T> { _ => "channel closed" });

// Without the message, so that `unwrap` and `?` work for every `T`.
impl<T> fmt::Debug for SendError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SendError").finish_non_exhaustive()
    }
}

/// Why [`try_send`](super::Sender::try_send) failed, with the message that was not sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TrySendError<T> {
    /// There is no room now.
    Full(T),
    /// The receiver is closed or dropped.
    Closed(T),
}

impl_error!(TrySendError<T> {
    Self::Full(_) => "channel full",
    Self::Closed(_) => "channel closed",
});

impl<T> TrySendError<T> {
    /// The message that was not sent.
    pub fn into_inner(self) -> T {
        let (Self::Full(message) | Self::Closed(message)) = self;
        message
    }
}

impl<T> From<SendError<T>> for TrySendError<T> {
    fn from(SendError(message): SendError<T>) -> Self {
        Self::Closed(message)
    }
}

impl<T> fmt::Debug for TrySendError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Full(_) => "Full(..)",
            Self::Closed(_) => "Closed(..)",
        })
    }
}

/// Why [`try_recv`](super::Receiver::try_recv) gave no message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TryRecvError {
    /// There is none now, but one may come.
    Empty,
    /// There is none, and none can come.
    Disconnected,
}

impl_error!(TryRecvError {
    Self::Empty => "channel empty",
    Self::Disconnected => "channel empty and closed",
});
