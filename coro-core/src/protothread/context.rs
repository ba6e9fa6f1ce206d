//! Machines that are lent a context at each step.

use core::fmt;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use super::{Polled, Step, Yields};
use crate::machine::{ContextRef, Exchange, Protocol};
use crate::{Coroutine, CoroutineState, Generator, Resumable, ResumePoint};

pin_project_lite::pin_project! {
    /// What a function with `#[context]` parameters returns. Each step has to lend it their values, so it
    /// is no [`Future`]: see [`step_with`].
    #[must_use = "a machine does nothing unless it is stepped"]
    #[derive(Clone)]
    pub struct NeedsContext<M> {
        #[pin]
        pub(crate) machine: M,
    }
}

/// The machine in a [`NeedsContext`]. For a generator, `P` is [`Yields`].
pub trait Contextual<P: Protocol = Polled> {
    /// A function that takes the context: `fn(&mut Link)`, or `fn((&mut Link, Event))` for two.
    type Context;
    /// The function's result.
    type Output;

    #[doc(hidden)]
    fn step_lent(
        self: Pin<&mut Self>,
        cx: &mut P::Context<'_>,
        context: ContextRef<'_, Self::Context>,
    ) -> Poll<Self::Output>;
}

/// What can be stepped where the context is `C`: a machine that takes that context, and any future,
/// which takes none. For a generator, `P` is [`Yields`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stepped with the context `{C}`",
    note = "it has to have the same `#[context]` parameters, in the same order, or none"
)]
pub trait StepWith<C, P: Protocol = Polled> {
    /// Its result.
    type Output;

    #[doc(hidden)]
    fn step_given(
        self: Pin<&mut Self>,
        cx: &mut P::Context<'_>,
        context: ContextRef<'_, C>,
    ) -> Poll<Self::Output>;
}

#[diagnostic::do_not_recommend]
impl<F: Future + ?Sized, C> StepWith<C> for F {
    type Output = F::Output;

    #[inline(always)]
    #[track_caller]
    fn step_given(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        _: ContextRef<'_, C>,
    ) -> Poll<F::Output> {
        self.poll(cx)
    }
}

impl<M: Coroutine<R, Yield = Y>, C, Y, R> StepWith<C, Yields<Y, R>> for Generator<M> {
    type Output = M::Return;

    #[inline]
    fn step_given(
        self: Pin<&mut Self>,
        cx: &mut Exchange<Y, R>,
        _: ContextRef<'_, C>,
    ) -> Poll<M::Return> {
        match self.resume(cx.input()) {
            CoroutineState::Yielded(item) => {
                cx.item = Some(item);
                Poll::Pending
            }
            CoroutineState::Complete(result) => Poll::Ready(result),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<M: Contextual<P, Context = C>, C, P: Protocol> StepWith<C, P> for NeedsContext<M> {
    type Output = M::Output;

    #[inline(always)]
    fn step_given(
        self: Pin<&mut Self>,
        cx: &mut P::Context<'_>,
        context: ContextRef<'_, C>,
    ) -> Poll<M::Output> {
        self.project().machine.step_lent(cx, context)
    }
}

/// As [`step`](super::step), for a function with `#[context]` parameters. Several are passed as a tuple.
///
/// ```
/// use std::pin::pin;
/// use coro_core::{Step, async_fn, step_with, wait_until};
///
/// #[async_fn]
/// fn echo(#[context] port: &mut Vec<u8>, #[context] received: Option<u8>) {
///     wait_until!(received.is_some());
///     port.extend(received);
/// }
///
/// let (mut machine, mut port) = (pin!(echo()), Vec::new());
/// assert_eq!(step_with(machine.as_mut(), (&mut port, None)), Step::Waiting);
/// assert_eq!(step_with(machine.as_mut(), (&mut port, Some(7))), Step::Finished(()));
/// assert_eq!(port, [7]);
/// ```
#[inline]
pub fn step_with<M, C: FnOnce(V), V>(machine: Pin<&mut M>, mut context: V) -> Step<M::Output>
where
    M: StepWith<C> + Resumable + ?Sized,
{
    if machine.has_ended() {
        return Step::Ended;
    }
    let cx = &mut Context::from_waker(Waker::noop());
    Step::of(machine.step_given(cx, ContextRef::new(&mut context)))
}

impl<M> NeedsContext<M> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(machine: M) -> Self {
        Self { machine }
    }

    /// As `Future::poll`. With it a task can step the machine, and be woken by what that awaits.
    ///
    /// # Panics
    ///
    /// If the function has returned or panicked.
    #[inline]
    pub fn poll_with<V>(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        mut context: V,
    ) -> Poll<M::Output>
    where
        M: Contextual<Context: FnOnce(V)>,
    {
        self.step_given(cx, ContextRef::new(&mut context))
    }

    /// As [`Coroutine::resume`], for a generator.
    ///
    /// # Panics
    ///
    /// If the function has returned or panicked.
    #[inline]
    pub fn resume_with<Y, R, V>(
        self: Pin<&mut Self>,
        input: R,
        mut context: V,
    ) -> CoroutineState<Y, M::Output>
    where
        M: Contextual<Yields<Y, R>, Context: FnOnce(V)>,
    {
        let mut cx = Exchange::new(input);
        let poll = self.step_given(&mut cx, ContextRef::new(&mut context));
        cx.into_state(poll)
    }
}

/// Nothing has this trait. It gives the error for a [`NeedsContext`] that is used as a future.
#[diagnostic::on_unimplemented(
    message = "this function has a `#[context]`, and there is none to give it here",
    label = "it has to be lent its context at each step",
    note = "call `coro_core::step_with(machine, context)`, or await it directly in a function with the same `#[context]` parameters"
)]
pub trait HasNoContext {
    fn never() -> !;
}

/// If the bound were on [`NeedsContext`] itself, rustc would only say that it is not a future.
pub struct Machine<M>(M);

#[doc(hidden)]
impl<M: Contextual> Future for NeedsContext<M>
where
    Machine<M>: HasNoContext,
{
    type Output = M::Output;

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<M::Output> {
        Machine::<M>::never()
    }
}

impl<M: Resumable> Resumable for NeedsContext<M> {
    fn resume_point(&self) -> ResumePoint {
        self.machine.resume_point()
    }

    #[inline]
    fn has_ended(&self) -> bool {
        self.machine.has_ended()
    }
}

impl<M: fmt::Debug> fmt::Debug for NeedsContext<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.machine.fmt(f)
    }
}
