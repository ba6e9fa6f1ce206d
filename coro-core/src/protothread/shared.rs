//! A protothread that threads and interrupts share.
//!
//! *busy-guards-thread*: only the call that has raised `is_busy` touches the protothread.

use core::cell::UnsafeCell;
use core::fmt;
use core::pin::Pin;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Release};

use super::fit::Fit;
use super::{Polled, Protothread, Step, StepWith, Yields};
use crate::CoroutineState;
use crate::machine::Protocol;

/// A [`Protothread`] for a `static`, which `main`, interrupts and other threads may all call.
///
/// No call waits, since an interrupt cannot wait for the code that it has interrupted. One that
/// meets another call, even from inside the future, does nothing and gives [`Busy`].
///
/// ```
/// use coro_core::protothread::{StaticProtothread, Step};
///
/// static THREAD: StaticProtothread<16, u8> = StaticProtothread::new();
///
/// THREAD.start(async { 7 }).unwrap();
/// assert_eq!(THREAD.step(), Ok(Step::Finished(7)));
/// ```
///
/// On a target with no compare-and-swap, such as a Cortex-M0, it needs the feature `embedded`.
pub struct StaticProtothread<const BYTES: usize, T = (), C = (), P: Protocol = Polled> {
    is_busy: AtomicBool,
    /// A copy, so that a loop that watches it does not make an interrupt's step `Busy`.
    is_running: AtomicBool,
    thread: UnsafeCell<Protothread<'static, BYTES, T, C, P>>,
}

// SAFETY: busy-guards-thread, and `start` takes only `Send` futures. No result, item or context is
// kept: each stays with the thread whose step it belongs to.
unsafe impl<const BYTES: usize, T, C, P: Protocol> Sync for StaticProtothread<BYTES, T, C, P> {}

impl<const BYTES: usize, T, C, P: Protocol> StaticProtothread<BYTES, T, C, P> {
    /// An empty one.
    #[expect(clippy::new_without_default, reason = "only a `static` is of use")]
    pub const fn new() -> Self {
        Self {
            is_busy: AtomicBool::new(false),
            is_running: AtomicBool::new(false),
            thread: UnsafeCell::new(Protothread::new()),
        }
    }

    /// As [`Protothread::start`].
    ///
    /// # Errors
    ///
    /// Hands the future back if another call is under way.
    pub fn start<F>(&'static self, future: F) -> Result<(), Busy<F>>
    where
        F: StepWith<C, P, Output = T> + Send + 'static,
    {
        let () = Fit::<F, BYTES>::CHECK;
        let Some(mut guard) = self.try_lock() else { return Err(Busy(future)) };
        guard.thread().replace(future);
        Ok(())
    }

    /// As [`Protothread::stop`].
    ///
    /// # Errors
    ///
    /// If another call is under way.
    pub fn stop(&'static self) -> Result<(), Busy> {
        self.try_lock().ok_or(Busy(()))?.thread().stop();
        Ok(())
    }

    /// Whether it held a future when the last `start`, `step` or `stop` ended.
    pub fn is_running(&self) -> bool {
        self.is_running.load(Acquire)
    }

    fn try_lock(&'static self) -> Option<Guard<BYTES, T, C, P>> {
        #[cfg(target_has_atomic = "8")]
        let was_busy = self.is_busy.swap(true, Acquire);
        #[cfg(not(target_has_atomic = "8"))]
        let was_busy = critical_section::with(|_| {
            let was_busy = self.is_busy.load(Acquire);
            if !was_busy {
                self.is_busy.store(true, Release);
            }
            was_busy
        });
        if was_busy { None } else { Some(Guard(self)) }
    }
}

impl<const BYTES: usize, T> StaticProtothread<BYTES, T> {
    /// As [`Protothread::step`].
    ///
    /// # Errors
    ///
    /// If another call is under way.
    pub fn step(&'static self) -> Result<Step<T>, Busy> {
        Ok(self.try_lock().ok_or(Busy(()))?.thread().step())
    }
}

impl<const BYTES: usize, T, C> StaticProtothread<BYTES, T, C> {
    /// As [`Protothread::step_with`].
    ///
    /// # Errors
    ///
    /// If another call is under way.
    pub fn step_with<V>(&'static self, context: V) -> Result<Step<T>, Busy>
    where
        C: FnOnce(V),
    {
        Ok(self.try_lock().ok_or(Busy(()))?.thread().step_with(context))
    }
}

impl<const BYTES: usize, T, Y, R> StaticProtothread<BYTES, T, (), Yields<Y, R>> {
    /// As [`Protothread::resume`].
    ///
    /// # Errors
    ///
    /// If another call is under way.
    pub fn resume(&'static self, input: R) -> Result<Option<CoroutineState<Y, T>>, Busy> {
        Ok(self.try_lock().ok_or(Busy(()))?.thread().resume(input))
    }
}

impl<const BYTES: usize, T, C, Y, R> StaticProtothread<BYTES, T, C, Yields<Y, R>> {
    /// As [`Protothread::resume_with`].
    ///
    /// # Errors
    ///
    /// If another call is under way.
    pub fn resume_with<V>(
        &'static self,
        input: R,
        context: V,
    ) -> Result<Option<CoroutineState<Y, T>>, Busy>
    where
        C: FnOnce(V),
    {
        Ok(self.try_lock().ok_or(Busy(()))?.thread().resume_with(input, context))
    }
}

/// Lowers `is_busy` again, even after a panic.
struct Guard<const BYTES: usize, T: 'static, C: 'static, P: Protocol + 'static>(
    &'static StaticProtothread<BYTES, T, C, P>,
);

impl<const BYTES: usize, T, C, P: Protocol> Guard<BYTES, T, C, P> {
    fn thread(&mut self) -> Pin<&mut Protothread<'static, BYTES, T, C, P>> {
        // SAFETY: busy-guards-thread. What is borrowed for `'static` never moves.
        unsafe { Pin::new_unchecked(&mut *self.0.thread.get()) }
    }
}

impl<const BYTES: usize, T, C, P: Protocol> Drop for Guard<BYTES, T, C, P> {
    fn drop(&mut self) {
        self.0.is_running.store(self.thread().is_running(), Release);
        self.0.is_busy.store(false, Release);
    }
}

/// Another call on a [`StaticProtothread`] was under way. From `start`, it holds the future.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Busy<F = ()>(pub F);

impl<F> fmt::Debug for Busy<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Busy").finish_non_exhaustive()
    }
}

impl<F> fmt::Display for Busy<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("another call on the protothread is under way")
    }
}

impl<F> core::error::Error for Busy<F> {}
