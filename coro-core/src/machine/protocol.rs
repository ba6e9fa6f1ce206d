//! What a machine and its caller tell each other.
//!
//! Every step ends with `Pending` or `Ready`. A future's caller passes a waker in. A generator's
//! passes an input in, and takes a value out that the step left in `cx` before it suspended.

use core::future::{Pending, pending};
use core::marker::{PhantomData, PhantomPinned};
use core::ops::{Deref, DerefMut};
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use super::never;
use crate::CoroutineState;

/// How a machine is resumed.
pub trait Protocol {
    /// The `cx` of a step.
    type Context<'a>;
    /// It is `Unpin` if a machine by value with this state may move between steps.
    type Pinned<State>;
    /// Whether a task polls the machine, so that it belongs in an await tree.
    const IS_WATCHED: bool = true;
}

/// Whether a machine that awaits has to be pinned: `PhantomPinned`, or `()` under `unpin`.
pub trait Pinning {}

impl Pinning for PhantomPinned {}
impl Pinning for () {}

/// The protocol of a future.
pub struct Polled<K = PhantomPinned>(PhantomData<K>);

impl<K: Pinning> Protocol for Polled<K> {
    type Context<'a> = Context<'a>;
    type Pinned<State> = (K, State);
}

/// The protocol of a generator, which yields a `Y` and is resumed with an `R`.
pub struct Yields<Y, R = ()>(Port<Y, R>);

impl<Y, R> Protocol for Yields<Y, R> {
    type Context<'a> = Exchange<Y, R>;
    /// It has no child, and nothing else by value is ever pinned.
    type Pinned<State> = ();
    const IS_WATCHED: bool = false;
}

/// The protocol of a stream, which awaits as a future does and yields a `Y`.
pub struct Streams<Y, K = PhantomPinned>(Port<Y, ()>, PhantomData<K>);

impl<Y, K: Pinning> Protocol for Streams<Y, K> {
    type Context<'a> = StreamContext<'a, Y>;
    type Pinned<State> = (K, State);
}

/// A machine of either form.
pub trait Steppable {
    /// How it is resumed.
    type Protocol: Protocol;
    /// The function's result.
    type Output;

    /// Runs it to its next suspension.
    fn step(
        self: Pin<&mut Self>,
        cx: &mut <Self::Protocol as Protocol>::Context<'_>,
    ) -> Poll<Self::Output>;

    /// Whether the function has returned.
    fn is_finished(&self) -> bool;
}

/// The values that cross one resume of a generator.
pub struct Exchange<Y, R> {
    pub(crate) input: Option<R>,
    pub(crate) item: Option<Y>,
}

/// Takes the operand of a `yield_value!`. It is one method for the step and for the twin, so that rustc
/// reports a wrong type once.
pub trait Sends<Y> {
    /// In the twin, what it awaits.
    type Sent;

    /// Leaves the item for the caller.
    fn send(self, item: Y) -> Self::Sent;
}

impl<Y, R> Sends<Y> for &mut Exchange<Y, R> {
    type Sent = ();

    #[inline(always)]
    fn send(self, item: Y) {
        // There is no older item, and rustc need not look for one to drop.
        core::mem::forget(self.item.replace(item));
    }
}

impl<Y, R> Exchange<Y, R> {
    #[inline(always)]
    pub(crate) fn new(input: R) -> Self {
        Self { input: Some(input), item: None }
    }

    /// What the resume gives, if its step ended with `poll`.
    #[inline(always)]
    pub(crate) fn into_state<T>(self, poll: Poll<T>) -> CoroutineState<Y, T> {
        match poll {
            Poll::Pending => CoroutineState::Yielded(self.item.expect("it suspends only to yield")),
            Poll::Ready(result) => CoroutineState::Complete(result),
        }
    }

    /// What this resume brought.
    #[inline(always)]
    pub fn input(&mut self) -> R {
        self.input.take().expect("a step takes its input once")
    }
}

/// A task's context, with room for one item of a stream.
pub struct StreamContext<'a, Y> {
    task: Context<'a>,
    pub(crate) item: Option<Y>,
}

impl<'a, Y> StreamContext<'a, Y> {
    #[inline(always)]
    pub(crate) fn new(waker: &'a Waker) -> Self {
        Self { task: Context::from_waker(waker), item: None }
    }
}

impl<Y> Sends<Y> for &mut StreamContext<'_, Y> {
    type Sent = ();

    #[inline(always)]
    fn send(self, item: Y) {
        core::mem::forget(self.item.replace(item));
    }
}

impl<'a, Y> Deref for StreamContext<'a, Y> {
    type Target = Context<'a>;

    #[inline(always)]
    fn deref(&self) -> &Context<'a> {
        &self.task
    }
}

impl<Y> DerefMut for StreamContext<'_, Y> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.task
    }
}

/// Stands for `cx` in a twin. Its types are those of the signature, lifetimes and all, so
/// rustc refuses to yield a borrow of a local.
pub struct Port<Y, R>(PhantomData<fn(Y) -> Y>, PhantomData<fn(R) -> R>);

impl<Y, R> Copy for Port<Y, R> {}

impl<Y, R> Clone for Port<Y, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Y, R> Sends<Y> for Port<Y, R> {
    type Sent = Pending<R>;

    fn send(self, _item: Y) -> Pending<R> {
        pending()
    }
}

impl<Y, R> Port<Y, R> {
    /// The first input.
    pub fn input(self) -> R {
        never()
    }
}

/// A protocol that has a [`Port`].
pub trait Yielding {
    /// With the protocol's own types.
    type Port;
    /// It takes no room.
    const PORT: Self::Port;
}

impl<Y, R> Yielding for Yields<Y, R> {
    type Port = Port<Y, R>;
    const PORT: Self::Port = Port(PhantomData, PhantomData);
}

impl<Y, K> Yielding for Streams<Y, K> {
    type Port = Port<Y, ()>;
    const PORT: Self::Port = Port(PhantomData, PhantomData);
}
