//! A protothread that may move between steps.

use core::pin::Pin;

use super::fit::Fit;
use super::{Polled, Protothread, Step, StepWith, Yields};
use crate::CoroutineState;
use crate::machine::Protocol;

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
pub struct UnpinProtothread<'a, const BYTES: usize, T = (), C = (), P: Protocol = Polled>(
    Protothread<'a, BYTES, T, C, P>,
);

impl<'a, const BYTES: usize, T, C, P: Protocol> UnpinProtothread<'a, BYTES, T, C, P> {
    /// An empty one.
    pub const fn new() -> Self {
        Self(Protothread::new())
    }

    /// As [`Protothread::start`]. `#[async_fn(unpin)]` makes a function's future `Unpin`.
    pub fn start<F: StepWith<C, P, Output = T> + Unpin + 'a>(&mut self, future: F) {
        let () = Fit::<F, BYTES>::CHECK;
        self.pinned().replace(future);
    }

    /// As [`Protothread::stop`].
    pub fn stop(&mut self) {
        self.pinned().stop();
    }

    /// As [`Protothread::is_running`].
    pub fn is_running(&self) -> bool {
        self.0.is_running()
    }

    fn pinned(&mut self) -> Pin<&mut Protothread<'a, BYTES, T, C, P>> {
        // SAFETY: only the future relies on the pin, and `start` takes none that is not `Unpin`.
        unsafe { Pin::new_unchecked(&mut self.0) }
    }
}

impl<const BYTES: usize, T> UnpinProtothread<'_, BYTES, T> {
    /// As [`Protothread::step`].
    pub fn step(&mut self) -> Step<T> {
        self.pinned().step()
    }
}

impl<const BYTES: usize, T, C> UnpinProtothread<'_, BYTES, T, C> {
    /// As [`Protothread::step_with`].
    pub fn step_with<V>(&mut self, context: V) -> Step<T>
    where
        C: FnOnce(V),
    {
        self.pinned().step_with(context)
    }
}

impl<const BYTES: usize, T, Y, R> UnpinProtothread<'_, BYTES, T, (), Yields<Y, R>> {
    /// As [`Protothread::resume`].
    pub fn resume(&mut self, input: R) -> Option<CoroutineState<Y, T>> {
        self.pinned().resume(input)
    }
}

impl<const BYTES: usize, T, C, Y, R> UnpinProtothread<'_, BYTES, T, C, Yields<Y, R>> {
    /// As [`Protothread::resume_with`].
    pub fn resume_with<V>(&mut self, input: R, context: V) -> Option<CoroutineState<Y, T>>
    where
        C: FnOnce(V),
    {
        self.pinned().resume_with(input, context)
    }
}

impl<const BYTES: usize, T, C, P: Protocol> Default for UnpinProtothread<'_, BYTES, T, C, P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const BYTES: usize, T, C, P: Protocol> Unpin for UnpinProtothread<'_, BYTES, T, C, P> {}
