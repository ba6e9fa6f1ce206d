//! What running out of room looks like.

use core::error::Error;
use core::fmt;

/// A pool or a channel had no room. Holds the future or the message that was refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Full<T>(pub T);

/// Leaves the value out, so that `unwrap` works for a future too.
impl<T> fmt::Debug for Full<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Full(..)")
    }
}

impl<T> fmt::Display for Full<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the pool or channel is full")
    }
}

impl<T> Error for Full<T> {}

/// A timer queue or a channel already has as many waiters as it was declared for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooManyWaiters;

impl fmt::Display for TooManyWaiters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the timer queue or channel has no room for another waiter")
    }
}

impl Error for TooManyWaiters {}
