//! The scheduler that users see: the executor in `executor/`, with the extensions attached.

mod allocate;
pub(crate) mod current;
pub(crate) mod error;
mod executor;
mod extensions;
mod join;
pub(crate) mod priorities;
#[cfg(feature = "blocking")]
pub(crate) mod remote;
mod stats;

use core::fmt;
use std::rc::Rc;

pub use current::{block_on, run, spawn};
pub use error::JoinError;
#[cfg(feature = "inspect")]
pub(crate) use error::panic_message;
pub use extensions::TaskStatus;
pub(crate) use extensions::{Details, Options};
pub use join::JoinHandle;
pub use priorities::Priority;
pub use stats::{Measure, Stats, Timing};

use crate::budget;
use crate::driver::Driver;
use allocate::allocate;
use executor::Executor;
use extensions::{Extensions, Task};

/// Runs tasks on one thread, by [`Priority`] and then in the order in which they became ready.
///
/// Dropping it drops its unfinished tasks, and their handles report that they were cancelled.
///
/// ```
/// let scheduler = coro_core::Scheduler::new();
/// let sum = scheduler.spawn(async { 1 + 2 });
/// assert_eq!(scheduler.block_on(sum).unwrap(), 3);
/// ```
pub struct Scheduler(Executor<Extensions>);

impl Scheduler {
    /// Makes a scheduler with no tasks.
    pub fn new() -> Self {
        Self(Executor::new(Extensions::default()))
    }

    /// Adds a task to the end of the ready list. It is first polled when its turn comes.
    #[inline]
    pub fn spawn<F>(&self, future: F) -> JoinHandle<F::Output>
    where
        F: IntoFuture<IntoFuture: 'static, Output: 'static>,
    {
        let future = &mut Some(future);
        self.spawn_with(Options::default(), future)
    }

    /// Takes the future out of the `Option`, which is there for the reason in `allocate.rs`.
    #[inline]
    pub(crate) fn spawn_with<F>(
        &self,
        options: Options,
        future: &mut Option<F>,
    ) -> JoinHandle<F::Output>
    where
        F: IntoFuture<IntoFuture: 'static, Output: 'static>,
    {
        let (storage, data) = (allocate(future), self.extensions().task_data(options));
        // SAFETY: they borrow nothing, and the output is the handle's type.
        let handle = unsafe { JoinHandle::new(self.0.spawn(storage, data)) };
        // SAFETY: it was just made from that type.
        unsafe { self.extensions().after_spawn::<F::IntoFuture>(&handle.task) };
        handle
    }

    /// Runs tasks until every one has ended. A task that is never woken keeps it waiting.
    ///
    /// # Panics
    ///
    /// If a scheduler is already running on this thread.
    #[track_caller]
    pub fn run(&self) {
        current::assert_none_running();
        self.enter(|| {
            while self.0.unfinished.get() > 0 {
                self.tick();
            }
        });
    }

    /// Runs tasks until `future` is ready. Unfinished tasks stay for the next call.
    ///
    /// # Panics
    ///
    /// If `future` does, or if a scheduler is already running on this thread.
    #[inline]
    #[track_caller]
    pub fn block_on<F: IntoFuture>(&self, future: F) -> F::Output {
        self.run_until(&mut Some(future))
    }

    /// Takes the future as [`spawn_with`](Self::spawn_with) does.
    #[track_caller]
    pub(crate) fn run_until<F: IntoFuture>(&self, future: &mut Option<F>) -> F::Output {
        current::assert_none_running();
        let result = self.enter(|| {
            let options = Options { is_root: true, ..Options::default() };
            let (storage, data) = (allocate(future), self.extensions().task_data(options));
            // SAFETY: `RootTask` ends the task and drops its result, however this closure is left.
            let handle = unsafe { JoinHandle::new(self.0.spawn(storage, data)) };
            let mut root = RootTask { executor: &self.0, handle };
            // SAFETY: it was just made from that type.
            unsafe { self.extensions().after_spawn::<F::IntoFuture>(&root.handle.task) };
            let priority = |task: &Task| task.context.data.priority();
            while self.extensions().priorities.has_urgent(self.0.ready(), priority) {
                self.tick();
            }
            // Its first poll does not wait in line.
            self.0.poll_now(&root.handle.task);
            loop {
                match root.handle.take_result() {
                    Some(result) => return result,
                    None => self.tick(),
                }
            }
        });
        result.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
    }

    /// Sets the function to call as each task ends, in place of any earlier one.
    ///
    /// It is given [`TaskStatus::Fulfilled`] or [`TaskStatus::Rejected`], before whoever awaits the
    /// task resumes. Tasks that are dropped with the scheduler are not reported. If it panics, so
    /// does the `run` or `block_on` that called it.
    pub fn on_task_end(&self, hook: impl Fn(TaskStatus) + 'static) {
        self.extensions().end_hook.replace(Some(Rc::new(hook)));
    }

    /// Keeps at least these statistics of each task that is spawned from now on.
    ///
    /// [`Measure::Time`] also starts the timing in [`stats`](Self::stats), and any other stops it.
    ///
    /// ```
    /// let scheduler = coro_core::Scheduler::new();
    /// scheduler.measure(coro_core::task::Measure::Time);
    /// let task = scheduler.spawn(async {});
    /// scheduler.run();
    /// assert_eq!(task.stats().unwrap().polls, 1);
    /// assert!(scheduler.stats().timing.is_some());
    /// ```
    pub fn measure(&self, measure: Measure) {
        self.extensions().meter.set_measure(measure);
    }

    /// The totals of all its tasks, with the ended ones and the futures of `block_on`. Polls are
    /// always counted.
    pub fn stats(&self) -> Stats {
        self.extensions().meter.stats()
    }

    pub(crate) fn driver(&self) -> &Driver {
        &self.0.driver
    }

    pub(crate) fn extensions(&self) -> &Extensions {
        self.0.hooks()
    }

    /// Reads the details of the task whose code is running, if it has any.
    pub(crate) fn running_details<R>(read: impl FnOnce(&Details) -> Option<R>) -> Option<R> {
        let task =
            Self::with_running(|scheduler| scheduler.extensions().running.borrow().clone())??;
        read(task.context.data.details.as_ref()?)
    }

    #[inline(always)]
    fn tick(&self) {
        // Polls, timers and I/O each enter their own cause, which leaves the wakes in the inbox.
        #[cfg(feature = "inspect")]
        let _cause = crate::inspect::cause::Cause::Thread.enter();
        self.0.tick();
    }

    /// Runs `body` with `spawn` and its kin leading to this scheduler.
    pub(crate) fn enter<R>(&self, body: impl FnOnce() -> R) -> R {
        current::set(self, || self.driver().enter(|| budget::unconstrained(body)))
    }
}

/// The future of `block_on`. It may borrow from the caller, so it must not outlive the call.
struct RootTask<'a, T> {
    executor: &'a Executor<Extensions>,
    handle: JoinHandle<T>,
}

impl<T> Drop for RootTask<'_, T> {
    fn drop(&mut self) {
        self.handle.task.is_aborted.set(true);
        self.executor.poll_now(&self.handle.task);
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        self.extensions().is_shutting_down.set(true);
        self.enter(|| self.0.shut_down());
        self.extensions().close();
    }
}

impl Default for Scheduler {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Scheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scheduler")
            .field("unfinished", &self.0.unfinished.get())
            .finish_non_exhaustive()
    }
}
