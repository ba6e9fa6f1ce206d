//! An awaited future, polled where it lies in its parent's state.

use core::hint::{assert_unchecked, unreachable_unchecked};
use core::mem::ManuallyDrop;
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::pin::Pin;
use core::task::{Context, Poll};

use crate::machine::{ContextRef, IntoChild};
use crate::protothread::StepWith;

/// The operand of an `await_task!`. Once it is done, the state that holds it may move again.
pub struct Child<F, T>(Progress<F, T>);

enum Progress<F, T> {
    Running(F),
    /// Lasts only until the parent's arm takes the output, later in the same poll.
    Done(T),
    /// The future is being dropped.
    Ending,
}

impl<F, T> Child<F, T> {
    /// Converts the operand, as `.await` does.
    #[inline(always)]
    #[track_caller]
    pub fn new(operand: impl IntoFuture<IntoFuture = F, Output = T>) -> Self {
        Self(Progress::Running(operand.into_future()))
    }

    /// As [`new`](Self::new), in a function that has a context.
    #[inline(always)]
    #[track_caller]
    pub fn with_context(operand: impl IntoChild<Child = F, Output = T>) -> Self {
        Self(Progress::Running(operand.into_child()))
    }

    /// Polls the future, and drops it in place if it finishes. Returns whether it is pending.
    ///
    /// # Safety
    ///
    /// `self` must not move until this has returned `false`, and then [`Child::output`] must be
    /// called before the parent's poll returns. Once this has returned `false` or panicked, it must not
    /// be called again.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn is_pending(&mut self, cx: &mut Context<'_>) -> bool
    where
        F: Future<Output = T>,
    {
        // SAFETY: the caller's promise is the same.
        unsafe {
            let poll = self.pinned().poll(cx);
            self.end_if_ready(poll)
        }
    }

    /// As [`is_pending`](Self::is_pending), and lends the child the context of this step.
    ///
    /// # Safety
    ///
    /// As for [`is_pending`](Self::is_pending).
    #[inline(always)]
    #[track_caller]
    pub unsafe fn is_pending_with<C>(
        &mut self,
        cx: &mut Context<'_>,
        context: ContextRef<'_, C>,
    ) -> bool
    where
        F: StepWith<C, Output = T>,
    {
        // SAFETY: the caller's promise is the same.
        unsafe {
            let poll = self.pinned().step_given(cx, context);
            self.end_if_ready(poll)
        }
    }

    #[inline(always)]
    unsafe fn pinned(&mut self) -> Pin<&mut F> {
        let Progress::Running(future) = &mut self.0 else {
            // SAFETY: the caller does not ask again once the future has finished or panicked.
            unsafe { unreachable_unchecked() }
        };
        // SAFETY: the caller keeps `self` in place while the future runs.
        unsafe { Pin::new_unchecked(future) }
    }

    /// Returns whether the future, which has just given `poll`, is pending.
    #[inline(always)]
    unsafe fn end_if_ready(&mut self, poll: Poll<T>) -> bool {
        let Poll::Ready(output) = poll else { return true };
        // If the future's destructor panics, native async leaks the output, and so do we.
        let output = ManuallyDrop::new(output);
        // SAFETY: a future cannot change the variant that holds it. LLVM does not know that, and
        // would test the tag again to see what to drop.
        unsafe { assert_unchecked(matches!(self.0, Progress::Running(_))) };
        self.0 = Progress::Ending;
        self.0 = Progress::Done(ManuallyDrop::into_inner(output));
        false
    }

    /// The future. Only for use between polls.
    pub fn running(&self) -> &F {
        let Progress::Running(future) = &self.0 else { unreachable!("a child rests unfinished") };
        future
    }

    pub(crate) fn of(future: F) -> Self {
        Self(Progress::Running(future))
    }

    /// The value of the `await_task!`.
    #[inline(always)]
    pub fn output(self) -> T {
        match self.0 {
            Progress::Done(output) => output,
            _ => unreachable!("a parent resumed before its child finished"),
        }
    }
}

// SAFETY: between polls a child holds only its future, never the output (see `is_pending`).
unsafe impl<F: Send, T> Send for Child<F, T> {}
// SAFETY: as for `Send`.
unsafe impl<F: Sync, T> Sync for Child<F, T> {}
impl<F: Unpin, T> Unpin for Child<F, T> {}
impl<F: UnwindSafe, T> UnwindSafe for Child<F, T> {}
impl<F: RefUnwindSafe, T> RefUnwindSafe for Child<F, T> {}
