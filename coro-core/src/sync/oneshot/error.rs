//! Why no value was received.

/// The sender was dropped, or the receiver closed, before a value was sent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("channel closed")]
pub struct RecvError(pub(super) ());

/// Why [`try_recv`](super::Receiver::try_recv) gave no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TryRecvError {
    /// It has not been sent yet.
    #[error("channel empty")]
    Empty,
    /// It will never be sent, or has been received already.
    #[error("channel closed")]
    Closed,
}
