//! Generators and streams: the standard traits, on a machine that yields values.

use core::fmt;
use core::iter::FusedIterator;
use core::pin::Pin;
use core::task::{Context, Poll};

use futures_util::stream::{FusedStream, Stream};

use crate::machine::{Exchange, Pinning, Steppable, StreamContext, Streams, Yields};
use crate::{Resumable, ResumePoint};

/// What one resume gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CoroutineState<Y, T> {
    /// The operand of a `yield_value!`.
    Yielded(Y),
    /// The function's result.
    Complete(T),
}

/// A function that is resumed with an `R` each time. It follows rustc's unstable trait.
pub trait Coroutine<R = ()> {
    /// What it yields.
    type Yield;
    /// What it returns at the end.
    type Return;

    /// Runs it to its next `yield_value!`, or to its end.
    ///
    /// # Panics
    ///
    /// If it has returned or panicked.
    fn resume(self: Pin<&mut Self>, input: R) -> CoroutineState<Self::Yield, Self::Return>;

    /// Whether it has returned.
    fn is_finished(&self) -> bool;
}

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<M: Steppable<Protocol = Yields<Y, R>>, Y, R> Coroutine<R> for M {
    type Yield = Y;
    type Return = M::Output;

    #[inline(always)]
    fn resume(self: Pin<&mut Self>, input: R) -> CoroutineState<Y, M::Output> {
        let mut cx = Exchange::new(input);
        let poll = self.step(&mut cx);
        cx.into_state(poll)
    }

    #[inline(always)]
    fn is_finished(&self) -> bool {
        Steppable::is_finished(self)
    }
}

pin_project_lite::pin_project! {
    /// What a [`#[generator]`](macro@crate::generator) returns.
    ///
    /// If its function takes no input and returns nothing, it is an [`Iterator`] once it is pinned.
    /// One whose locals are by value needs no pinning.
    #[must_use = "generators do nothing unless they are resumed"]
    #[derive(Clone)]
    pub struct Generator<M> {
        #[pin]
        pub(crate) machine: M,
    }
}

/// A machine that may move between resumes: `Unpin`, with an error message of its own. `Same` stops
/// rustc from suggesting a `&`.
#[diagnostic::on_unimplemented(
    message = "this generator keeps its locals in place, so it has to be pinned",
    label = "write `std::pin::pin!(..)` or `Box::pin(..)` around it",
    note = "if it borrows no local across a yield, `#[generator(unpin)]` lets it move"
)]
pub trait NeedsNoPinning<Same>: Unpin {}

#[diagnostic::do_not_recommend]
impl<M: Unpin> NeedsNoPinning<M> for M {}

impl<M> Generator<M> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(machine: M) -> Self {
        Self { machine }
    }

    /// [`Coroutine::resume`], for a generator that needs no pinning.
    #[inline]
    pub fn resume<R>(&mut self, input: R) -> CoroutineState<M::Yield, M::Return>
    where
        M: Coroutine<R> + NeedsNoPinning<M>,
    {
        Pin::new(&mut self.machine).resume(input)
    }
}

impl<M: Coroutine<R>, R> Coroutine<R> for Generator<M> {
    type Yield = M::Yield;
    type Return = M::Return;

    #[inline]
    fn resume(self: Pin<&mut Self>, input: R) -> CoroutineState<M::Yield, M::Return> {
        self.project().machine.resume(input)
    }

    #[inline]
    fn is_finished(&self) -> bool {
        self.machine.is_finished()
    }
}

impl<M: Coroutine<Return = ()>> Iterator for Pin<&mut Generator<M>> {
    type Item = M::Yield;

    #[inline]
    fn next(&mut self) -> Option<M::Yield> {
        if self.is_finished() {
            return None;
        }
        match Coroutine::resume(self.as_mut(), ()) {
            CoroutineState::Yielded(item) => Some(item),
            CoroutineState::Complete(()) => None,
        }
    }
}

impl<M: Coroutine<Return = ()> + NeedsNoPinning<M>> Iterator for Generator<M> {
    type Item = M::Yield;

    #[inline]
    fn next(&mut self) -> Option<M::Yield> {
        Pin::new(self).next()
    }
}

#[cfg(feature = "alloc")]
impl<M: Coroutine<Return = ()>> Iterator for Pin<alloc::boxed::Box<Generator<M>>> {
    type Item = M::Yield;

    #[inline]
    fn next(&mut self) -> Option<M::Yield> {
        self.as_mut().next()
    }
}

impl<M: Coroutine<Return = ()>> FusedIterator for Pin<&mut Generator<M>> {}
impl<M: Coroutine<Return = ()> + NeedsNoPinning<M>> FusedIterator for Generator<M> {}
#[cfg(feature = "alloc")]
impl<M: Coroutine<Return = ()>> FusedIterator for Pin<alloc::boxed::Box<Generator<M>>> {}

#[doc(hidden)]
impl<M: Steppable<Protocol = Streams<Y, K>, Output = ()>, Y, K: Pinning> Stream for Generator<M> {
    type Item = Y;

    #[inline]
    fn poll_next(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Y>> {
        if self.is_terminated() {
            return Poll::Ready(None);
        }
        let mut cx = StreamContext::new(cx.waker());
        match self.project().machine.step(&mut cx) {
            Poll::Pending if cx.item.is_none() => Poll::Pending,
            _ => Poll::Ready(cx.item),
        }
    }
}

#[doc(hidden)]
impl<M: Steppable<Protocol = Streams<Y, K>, Output = ()>, Y, K: Pinning> FusedStream
    for Generator<M>
{
    #[inline]
    fn is_terminated(&self) -> bool {
        Steppable::is_finished(&self.machine)
    }
}

impl<M: Resumable> Resumable for Generator<M> {
    fn resume_point(&self) -> ResumePoint {
        self.machine.resume_point()
    }

    fn has_ended(&self) -> bool {
        self.machine.has_ended()
    }
}

impl<M: fmt::Debug> fmt::Debug for Generator<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.machine.fmt(f)
    }
}
