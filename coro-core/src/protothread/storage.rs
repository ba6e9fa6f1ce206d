//! Keeps a future of any type in a fixed number of bytes.
//!
//! *cast-means-future*: while `cast` is `Some`, `bytes` holds a live future of the type that it
//! casts to.

use core::cell::UnsafeCell;
use core::marker::{PhantomData, PhantomPinned};
use core::mem::{self, MaybeUninit};
use core::pin::Pin;
use core::ptr::NonNull;
use core::task::{Context, Poll, Waker};

use super::fit::Fit;
use super::{Polled, Step, StepWith, Yields};
use crate::CoroutineState;
use crate::machine::{ContextRef, Exchange, Protocol};

/// Gives the bytes their type back. It also gives a holder the variance of a `Box<dyn Future>`.
type Cast<'a, T, C, P> = fn(NonNull<u8>) -> NonNull<dyn StepWith<C, P, Output = T> + 'a>;

/// Room for one future of up to `BYTES` bytes, which may borrow for `'a` and returns a `T`.
///
/// For a function with a context, `C` is a function that takes it, such as `fn(&mut Link)`. For a
/// generator, `P` is [`Yields`].
///
/// It has to be pinned, which [`UnpinProtothread`](super::UnpinProtothread) does not.
///
/// ```
/// use std::pin::pin;
/// use coro_core::protothread::{Protothread, Step};
///
/// let mut thread = pin!(Protothread::<16, u8>::new());
/// thread.as_mut().start(async { 7 });
/// assert_eq!(thread.as_mut().step(), Step::Finished(7));
/// assert_eq!(thread.as_mut().step(), Step::Ended);
/// ```
pub struct Protothread<'a, const BYTES: usize, T = (), C = (), P: Protocol = Polled> {
    cast: Option<Cast<'a, T, C, P>>,
    bytes: Bytes<BYTES>,
}

#[repr(C)]
struct Bytes<const BYTES: usize> {
    align: [u128; 0],
    /// A cell, since the future may point into itself while `is_running` has a `&self`.
    cell: UnsafeCell<MaybeUninit<[u8; BYTES]>>,
    /// The future may be none of `Unpin`, `Send` and `Sync`.
    marker: PhantomData<(PhantomPinned, *mut ())>,
}

impl<const BYTES: usize> Bytes<BYTES> {
    fn address(&self) -> NonNull<u8> {
        NonNull::from(&self.cell).cast()
    }
}

impl<'a, const BYTES: usize, T, C, P: Protocol> Protothread<'a, BYTES, T, C, P> {
    /// An empty one.
    pub const fn new() -> Self {
        let cell = UnsafeCell::new(MaybeUninit::uninit());
        Self { cast: None, bytes: Bytes { align: [], cell, marker: PhantomData } }
    }

    /// Drops the future that it holds, if any, and keeps this one. Nothing runs until a step.
    ///
    /// A future that is larger than `BYTES`, or more aligned than a `u128`, does not build. The
    /// error comes from `cargo build`, and not from `cargo check`.
    pub fn start<F: StepWith<C, P, Output = T> + 'a>(self: Pin<&mut Self>, future: F) {
        let () = Fit::<F, BYTES>::CHECK;
        self.replace(future);
    }

    /// Each holder's `start` makes the check itself, so that the error points at its caller.
    pub(super) fn replace<F: StepWith<C, P, Output = T> + 'a>(self: Pin<&mut Self>, future: F) {
        assert!(const { size_of::<F>() <= BYTES && align_of::<F>() <= align_of::<Bytes<BYTES>>() });
        let this = self.unpinned();
        this.clear();
        // SAFETY: the bytes are free, and the future fits.
        unsafe { this.bytes.address().cast::<F>().write(future) };
        this.cast = Some(|bytes| bytes.cast::<F>());
    }

    /// `None` if it is empty.
    #[inline]
    fn run(
        self: Pin<&mut Self>,
        cx: &mut P::Context<'_>,
        context: ContextRef<'_, C>,
    ) -> Option<Poll<T>> {
        let this = self.unpinned();
        let cast = this.cast?;
        let clear = ClearOnDrop(this);
        let mut future = cast(clear.0.bytes.address());
        // SAFETY: cast-means-future. The bytes are pinned, and are reused only after its drop.
        let poll = unsafe { Pin::new_unchecked(future.as_mut()) }.step_given(cx, context);
        if poll.is_pending() {
            mem::forget(clear);
        } else {
            // Here, so that a destructor that panics does not leak the output.
            drop(clear);
        }
        Some(poll)
    }

    /// Drops the future that it holds, if any.
    pub fn stop(self: Pin<&mut Self>) {
        self.unpinned().clear();
    }

    /// Whether it holds a future: one that was started, and has not ended or been stopped.
    pub fn is_running(&self) -> bool {
        self.cast.is_some()
    }

    fn unpinned(self: Pin<&mut Self>) -> &mut Self {
        // SAFETY: nothing in this file moves the bytes.
        unsafe { self.get_unchecked_mut() }
    }

    fn clear(&mut self) {
        if let Some(cast) = self.cast.take() {
            // SAFETY: cast-means-future, and without the cast nothing else drops it.
            unsafe { cast(self.bytes.address()).drop_in_place() };
        }
    }
}

impl<const BYTES: usize, T, C> Protothread<'_, BYTES, T, C> {
    /// As [`step`](Self::step), and lends the context.
    pub fn step_with<V>(self: Pin<&mut Self>, mut context: V) -> Step<T>
    where
        C: FnOnce(V),
    {
        self.poll_once(ContextRef::new(&mut context))
    }

    #[inline]
    fn poll_once(self: Pin<&mut Self>, context: ContextRef<'_, C>) -> Step<T> {
        self.run(&mut Context::from_waker(Waker::noop()), context).map_or(Step::Ended, Step::of)
    }
}

impl<const BYTES: usize, T> Protothread<'_, BYTES, T> {
    /// Runs the future to its next suspension. If it returns or panics, it is dropped.
    pub fn step(self: Pin<&mut Self>) -> Step<T> {
        self.poll_once(ContextRef::NONE)
    }
}

impl<const BYTES: usize, T, C, Y, R> Protothread<'_, BYTES, T, C, Yields<Y, R>> {
    /// As [`resume`](Self::resume), and lends the context.
    pub fn resume_with<V>(
        self: Pin<&mut Self>,
        input: R,
        mut context: V,
    ) -> Option<CoroutineState<Y, T>>
    where
        C: FnOnce(V),
    {
        self.resume_once(input, ContextRef::new(&mut context))
    }

    #[inline]
    fn resume_once(
        self: Pin<&mut Self>,
        input: R,
        context: ContextRef<'_, C>,
    ) -> Option<CoroutineState<Y, T>> {
        let mut cx = Exchange::new(input);
        self.run(&mut cx, context).map(|poll| cx.into_state(poll))
    }
}

impl<const BYTES: usize, T, Y, R> Protothread<'_, BYTES, T, (), Yields<Y, R>> {
    /// Runs the generator to its next value. If it returns or panics, it is dropped. An empty holder
    /// gives `None`.
    pub fn resume(self: Pin<&mut Self>, input: R) -> Option<CoroutineState<Y, T>> {
        self.resume_once(input, ContextRef::NONE)
    }
}

impl<const BYTES: usize, T, C, P: Protocol> Default for Protothread<'_, BYTES, T, C, P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const BYTES: usize, T, C, P: Protocol> Drop for Protothread<'_, BYTES, T, C, P> {
    fn drop(&mut self) {
        self.clear();
    }
}

/// Leaves the holder empty, also if its future panics.
struct ClearOnDrop<'holder, 'a, const BYTES: usize, T, C, P: Protocol>(
    &'holder mut Protothread<'a, BYTES, T, C, P>,
);

impl<const BYTES: usize, T, C, P: Protocol> Drop for ClearOnDrop<'_, '_, BYTES, T, C, P> {
    fn drop(&mut self) {
        self.0.clear();
    }
}
