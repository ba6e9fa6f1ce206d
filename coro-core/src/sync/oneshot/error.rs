//! Why no value was received.

use crate::error::impl_error;

/// The sender was dropped, or the receiver closed, before a value was sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecvError(pub(super) ());

impl_error!(RecvError { _ => "channel closed" });

/// Why [`try_recv`](super::Receiver::try_recv) gave no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TryRecvError {
    /// It has not been sent yet.
    Empty,
    /// It will never be sent, or has been received already.
    Closed,
}

impl_error!(TryRecvError {
    Self::Empty => "channel empty",
    Self::Closed => "channel closed",
});
