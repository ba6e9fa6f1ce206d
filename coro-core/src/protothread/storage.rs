//! Keeps a future of any type in a fixed number of bytes.
//!
//! *cast-means-future*: while `cast` is `Some`, `bytes` holds a live future of the type that it
//! casts to.

use core::cell::UnsafeCell;
use core::marker::{PhantomData, PhantomPinned};
use core::mem::{self, MaybeUninit};
use core::pin::Pin;
use core::ptr::NonNull;

use super::fit::Fit;
use super::{Step, poll_once};

/// Gives the bytes their type back. It also gives a holder the variance of a `Box<dyn Future>`.
type Cast<'a, T> = fn(NonNull<u8>) -> NonNull<dyn Future<Output = T> + 'a>;

/// Room for one future of up to `BYTES` bytes, which may borrow for `'a` and returns a `T`.
///
/// It has to be pinned, which [`UnpinProtothread`] does not.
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
pub struct Protothread<'a, const BYTES: usize, T = ()> {
    cast: Option<Cast<'a, T>>,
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

impl<'a, const BYTES: usize, T> Protothread<'a, BYTES, T> {
    /// An empty one.
    pub const fn new() -> Self {
        let cell = UnsafeCell::new(MaybeUninit::uninit());
        Self { cast: None, bytes: Bytes { align: [], cell, marker: PhantomData } }
    }

    /// Drops the future that it holds, if any, and keeps this one. Nothing runs until a step.
    ///
    /// A future that is larger than `BYTES`, or more aligned than a `u128`, does not build. The
    /// error comes from `cargo build`, and not from `cargo check`.
    pub fn start<F: Future<Output = T> + 'a>(self: Pin<&mut Self>, future: F) {
        let () = Fit::<F, BYTES>::CHECK;
        self.replace(future);
    }

    /// Each holder's `start` makes the check itself, so that the error points at its caller.
    pub(super) fn replace<F: Future<Output = T> + 'a>(self: Pin<&mut Self>, future: F) {
        assert!(const { size_of::<F>() <= BYTES && align_of::<F>() <= align_of::<Bytes<BYTES>>() });
        let this = self.unpinned();
        this.clear();
        // SAFETY: the bytes are free, and the future fits.
        unsafe { this.bytes.address().cast::<F>().write(future) };
        this.cast = Some(|bytes| bytes.cast::<F>());
    }

    /// Runs the future to its next suspension. If it returns or panics, it is dropped.
    pub fn step(self: Pin<&mut Self>) -> Step<T> {
        let this = self.unpinned();
        let Some(cast) = this.cast.take() else { return Step::Ended };
        let mut future = DropInPlace(cast(this.bytes.address()));
        // SAFETY: cast-means-future. The bytes are pinned, and are reused only after its drop.
        let step = poll_once(unsafe { Pin::new_unchecked(future.0.as_mut()) });
        if let Step::Waiting = step {
            mem::forget(future);
            this.cast = Some(cast);
        } else {
            // Here, so that a destructor that panics does not leak the output.
            drop(future);
        }
        step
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
            drop(DropInPlace(cast(self.bytes.address())));
        }
    }
}

impl<const BYTES: usize, T> Default for Protothread<'_, BYTES, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const BYTES: usize, T> Drop for Protothread<'_, BYTES, T> {
    fn drop(&mut self) {
        self.clear();
    }
}

/// Owns a future whose `cast` was taken, so that a panic leaves the holder empty.
struct DropInPlace<F: ?Sized>(NonNull<F>);

impl<F: ?Sized> Drop for DropInPlace<F> {
    fn drop(&mut self) {
        // SAFETY: cast-means-future, and without the cast nothing else drops it.
        unsafe { self.0.drop_in_place() };
    }
}

/// A [`Protothread`] that takes only `Unpin` futures, and so needs no pinning itself.
///
/// ```
/// use coro_core::protothread::{Step, UnpinProtothread};
/// use coro_core::{async_fn, yield_now};
///
/// #[async_fn(unpin)]
/// fn pause() {
///     yield_now!();
/// }
///
/// struct Device {
///     thread: UnpinProtothread<'static, 16>,
/// }
///
/// let mut device = Device { thread: UnpinProtothread::new() };
/// device.thread.start(pause());
/// assert_eq!(device.thread.step(), Step::Waiting);
/// assert_eq!(device.thread.step(), Step::Finished(()));
/// ```
pub struct UnpinProtothread<'a, const BYTES: usize, T = ()>(Protothread<'a, BYTES, T>);

impl<'a, const BYTES: usize, T> UnpinProtothread<'a, BYTES, T> {
    /// An empty one.
    pub const fn new() -> Self {
        Self(Protothread::new())
    }

    /// As [`Protothread::start`]. `#[async_fn(unpin)]` makes a function's future `Unpin`.
    pub fn start<F: Future<Output = T> + Unpin + 'a>(&mut self, future: F) {
        let () = Fit::<F, BYTES>::CHECK;
        self.pinned().replace(future);
    }

    /// As [`Protothread::step`].
    pub fn step(&mut self) -> Step<T> {
        self.pinned().step()
    }

    /// As [`Protothread::stop`].
    pub fn stop(&mut self) {
        self.pinned().stop();
    }

    /// As [`Protothread::is_running`].
    pub fn is_running(&self) -> bool {
        self.0.is_running()
    }

    fn pinned(&mut self) -> Pin<&mut Protothread<'a, BYTES, T>> {
        // SAFETY: only the future relies on the pin, and `start` takes none that is not `Unpin`.
        unsafe { Pin::new_unchecked(&mut self.0) }
    }
}

impl<const BYTES: usize, T> Default for UnpinProtothread<'_, BYTES, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const BYTES: usize, T> Unpin for UnpinProtothread<'_, BYTES, T> {}
