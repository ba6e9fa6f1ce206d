//! The ways to ask for a dump or a recording.

use super::{Dump, Recorder};
use crate::Scheduler;

/// Every unfinished task of the [current](Scheduler::with_current) scheduler, as an await tree.
///
/// Call it in a task, or between two `block_on`s. It formats the locals of the tasks that are suspended.
///
/// ```
/// use coro_core::{async_fn, await_task, block_on, inspect, spawn};
///
/// #[async_fn]
/// fn stuck(attempt: u32) -> u32 {
///     await_task!(std::future::pending::<()>());
///     attempt
/// }
///
/// spawn(stuck(3));
/// block_on(spawn(async {})).unwrap();
/// let dump = inspect::dump();
/// assert_eq!(dump.tasks[0].activity, inspect::Activity::Waiting);
/// assert!(dump.to_string().contains("attempt = 3"));
/// ```
pub fn dump() -> Dump {
    Scheduler::with_current(Scheduler::dump)
}

/// Starts to record the [current](Scheduler::with_current) scheduler: each spawn, resume, suspend,
/// wake and finish, with the ready list after it.
///
/// Tasks that are already there come first, each as a spawn. To record a program without changing
/// it, set `CORO_RECORD` to a path, or to `-` for a trace on standard error.
///
/// ```
/// let recorder = coro_core::inspect::record();
/// coro_core::block_on(std::future::ready(()));
/// assert_eq!(
///     recorder.stop().to_string(),
///     "spawn   task 1 (Ready<()>) from outside; ready []\n\
///      resume  task 1; ready []\n\
///      finish  task 1 fulfilled; ready []\n"
/// );
/// ```
pub fn record() -> Recorder {
    Scheduler::with_current(Scheduler::record)
}

impl Scheduler {
    /// Every unfinished task as an await tree. See [`inspect::dump`](crate::inspect::dump).
    pub fn dump(&self) -> Dump {
        // A local's `Debug` that calls `block_on` then panics, and so cannot run the task that it is in.
        self.enter(|| self.extensions().observer.dump())
    }

    /// Starts to record this scheduler. See [`inspect::record`](crate::inspect::record).
    pub fn record(&self) -> Recorder {
        self.record_up_to(Recorder::DEFAULT_LIMIT)
    }

    /// Like [`record`](Self::record), with a limit of `bytes` of JSON Lines.
    ///
    /// ```
    /// let scheduler = coro_core::Scheduler::new();
    /// let recorder = scheduler.record_up_to(1_000);
    /// (0..100).for_each(|_| scheduler.block_on(async {}));
    /// assert!(recorder.stop().reached_limit());
    /// ```
    pub fn record_up_to(&self, bytes: u64) -> Recorder {
        self.extensions().observer.add_recorder(bytes, self.dump())
    }
}
