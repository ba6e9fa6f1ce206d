//! The error of a timeout.

use std::io;

use crate::error::impl_error;

/// A [`timeout`](super::timeout()) ran out before its future was ready.
///
/// `?` turns it into an [`io::Error`] of the kind [`TimedOut`](io::ErrorKind::TimedOut).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Elapsed(pub(super) ());

impl_error!(Elapsed { _ => "deadline has elapsed" });

impl From<Elapsed> for io::Error {
    fn from(elapsed: Elapsed) -> Self {
        Self::new(io::ErrorKind::TimedOut, elapsed)
    }
}
