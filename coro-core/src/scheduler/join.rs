//! The handle through which a task's result is awaited.

use core::fmt;
use core::marker::PhantomData;
use core::pin::Pin;
use core::task::{Context, Poll, ready};

use super::error::JoinError;
use super::extensions::{Details, Task, TaskStatus};
use super::priorities::Priority;
use super::stats::Stats;
use crate::budget;
use crate::contain::contain_panic;
#[cfg(feature = "inspect")]
use crate::inspect::{cause::Cause, observer::Observer, watch::Joining};

/// A future of a task's result. It stays on the task's thread.
///
/// The task runs whether or not its handle is awaited, as long as its scheduler does.
///
/// ```
/// use coro_core::{TaskStatus, block_on, spawn};
///
/// let endless = spawn(std::future::pending::<()>());
/// assert_eq!(endless.status(), TaskStatus::Pending);
/// endless.abort();
/// assert!(block_on(endless).unwrap_err().is_cancelled());
/// ```
///
/// ```compile_fail,E0277
/// let handle = coro_core::spawn(async {});
/// std::thread::spawn(move || handle.abort());
/// ```
///
/// # Cancellation
///
/// Dropping the handle detaches the task: it runs on, and its result is dropped. To give up waiting
/// and keep the result, await `&mut handle`.
pub struct JoinHandle<T> {
    pub(super) task: Task,
    #[cfg(feature = "inspect")]
    joining: Option<Joining>,
    output: PhantomData<T>,
}

impl<T> JoinHandle<T> {
    /// # Safety
    ///
    /// The task's output is a `T`, and this is its only handle.
    pub(super) unsafe fn new(task: Task) -> Self {
        Self {
            task,
            #[cfg(feature = "inspect")]
            joining: None,
            output: PhantomData,
        }
    }

    /// Cancels the task: at its next turn the scheduler drops its future instead of polling it.
    ///
    /// A task that has ended, or that ends in the poll now under way, keeps its result. So does a
    /// closure of `spawn_blocking` that has started.
    pub fn abort(&self) {
        #[cfg(feature = "blocking")]
        if self.details().is_some_and(|details| !details.options.try_cancel()) {
            return;
        }
        #[cfg(feature = "inspect")]
        self.task.context.data.aborted_by.update(|first| {
            first.or(self.with_own_observer(Observer::cause)).or(Some(Cause::Outside))
        });
        self.task.is_aborted.set(true);
        self.task.wake();
    }

    /// Where the task is in its life.
    pub fn status(&self) -> TaskStatus {
        TaskStatus::of(self.task.state.get())
    }

    /// Whether the task has ended, in any way, and its future has been dropped.
    pub fn is_finished(&self) -> bool {
        matches!(self.status(), TaskStatus::Fulfilled | TaskStatus::Rejected)
    }

    /// The name from [`Builder::name`](crate::task::Builder::name), even after the task has ended.
    pub fn name(&self) -> Option<&str> {
        self.details()?.options.name.as_deref()
    }

    /// The task's level.
    pub fn priority(&self) -> Priority {
        self.task.context.data.priority()
    }

    /// The task's statistics, if [its builder](crate::task::Builder::measure) or
    /// [its scheduler](crate::Scheduler::measure) asked for them. To read them after the task's end,
    /// await `&mut handle`.
    pub fn stats(&self) -> Option<Stats> {
        self.details()?.stats()
    }

    fn details(&self) -> Option<&Details> {
        self.task.context.data.details.as_deref()
    }

    /// `None` unless the task's own scheduler is running. Under another, ids would name the wrong tasks.
    #[cfg(feature = "inspect")]
    fn with_own_observer<R>(&self, body: impl FnOnce(&Observer) -> R) -> Option<R> {
        super::Scheduler::with_running(|running| {
            let observer = &running.extensions().observer;
            observer.has_task(self.task.context.data.id, self.task.stage()).then(|| body(observer))
        })?
    }

    /// Tells dumps which task is awaited.
    #[cfg(feature = "inspect")]
    fn note_pending(&mut self) {
        self.joining =
            self.with_own_observer(|_| Joining::new(self.task.context.data.id)).flatten();
    }

    #[inline]
    pub(super) fn take_result(&mut self) -> Option<Result<T, JoinError>> {
        // SAFETY: state-names-stage, and clearing the flag keeps the result from being read twice.
        (self.is_finished() && self.task.has_handle.replace(false))
            .then(|| unsafe { self.task.stage().cast().read() })
    }
}

impl<T> Future for JoinHandle<T> {
    type Output = Result<T, JoinError>;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        #[cfg(feature = "inspect")]
        self.joining.take();
        if !self.is_finished() {
            let kept = self.task.join_waker.take().filter(|kept| kept.will_wake(cx.waker()));
            self.task.join_waker.set(Some(kept.unwrap_or_else(|| cx.waker().clone())));
            // Cloning or dropping a waker runs foreign code, which can end the task.
            if !self.is_finished() {
                #[cfg(feature = "inspect")]
                self.note_pending();
                return Poll::Pending;
            }
        }
        ready!(budget::proceed(cx));
        let result = self.take_result();
        Poll::Ready(result.expect("`JoinHandle` polled after it gave its result"))
    }
}

impl<T> Drop for JoinHandle<T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(result) = self.take_result() {
            contain_panic(|| drop(result));
        }
        self.task.has_handle.set(false);
        self.task.join_waker.take();
    }
}

// The result is never pinned.
impl<T> Unpin for JoinHandle<T> {}

impl<T> fmt::Debug for JoinHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("JoinHandle");
        #[cfg(feature = "inspect")]
        fields.field("task", &self.task.context.data.id.0);
        fields.field("status", &self.status()).finish()
    }
}
