//! What stands in a function that the macro has refused, so that one mistake gives one error.
//! An editor is shown the same in every function.

use core::fmt;
use core::marker::PhantomData;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::{IntoChild, Polled, Protocol, Resumable, ResumePoint, Steppable, never};
#[cfg(feature = "serde")]
use crate::snapshot::{Error, Record, Snapshot};

/// `await_task!`.
pub fn awaited<F: IntoChild>(_: F) -> F::Output {
    never()
}

/// `yield_value!`.
pub fn resumed<R>(_item: impl Sized) -> R {
    never()
}

/// `wait_until!`.
pub fn waited(_condition: bool, _notify: &impl Sized) {
    never()
}

/// A stray `.await`.
pub trait Awaited: IntoChild + Sized {
    /// As [`awaited`].
    fn awaited(self) -> Self::Output {
        never()
    }
}

impl<F: IntoChild> Awaited for F {}

/// The machine. It has every trait that its callers may expect.
pub struct Refused<T, P = Polled>(pub PhantomData<fn() -> (T, P)>);

impl<T, K> Future for Refused<T, Polled<K>> {
    type Output = T;

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<T> {
        never()
    }
}

impl<T, P: Protocol> Steppable for Refused<T, P> {
    type Protocol = P;
    type Output = T;

    fn step(self: Pin<&mut Self>, _: &mut P::Context<'_>) -> Poll<T> {
        never()
    }

    fn is_finished(&self) -> bool {
        never()
    }
}

impl<T, P> Resumable for Refused<T, P> {
    fn resume_point(&self) -> ResumePoint {
        never()
    }
}

impl<T, P> Clone for Refused<T, P> {
    fn clone(&self) -> Self {
        never()
    }
}

#[cfg(feature = "serde")]
impl<T, P> Snapshot for Refused<T, P> {
    fn to_record(&self) -> Result<Record, Error> {
        never()
    }

    fn from_record(_: Record) -> Result<Self, Error> {
        never()
    }
}

impl<T, P> fmt::Debug for Refused<T, P> {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        never()
    }
}
