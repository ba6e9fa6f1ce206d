//! A task that only passes on the result of another thread's work.

use std::sync::Arc;

use super::{JoinHandle, Options, Scheduler};

/// The work behind such a task. It goes on while the scheduler is not running, so an abort cannot
/// wait for the task's turn.
pub(crate) trait Remote: Send + Sync {
    /// `false` if it is too late.
    fn try_cancel(self: Arc<Self>) -> bool;
}

impl Scheduler {
    pub(crate) fn spawn_remote<F>(&self, work: Arc<dyn Remote>, future: F) -> JoinHandle<F::Output>
    where
        F: Future<Output: 'static> + 'static,
    {
        let remote = Some(Arc::downgrade(&work));
        self.spawn_with(Options { remote, ..Options::default() }, &mut Some(future))
    }
}

impl Options {
    /// Cancels the work behind the task, if any. `false` if it is too late, and the task is to keep
    /// its result.
    pub(super) fn try_cancel(&self) -> bool {
        self.remote.as_ref().is_none_or(|work| work.upgrade().is_some_and(Remote::try_cancel))
    }
}
