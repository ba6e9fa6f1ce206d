//! A task that only passes on the result of another thread's work.

use std::sync::Arc;

use super::details::Details;
use super::home::Home;
use super::task::Task;
use super::{JoinHandle, Priority, Scheduler, observer};

/// The work behind such a task. It goes on while the scheduler is not running, so an abort cannot
/// wait for the task's turn.
pub(crate) trait Remote: Send + Sync {
    /// `false` if it is too late.
    fn try_cancel(self: Arc<Self>) -> bool;
}

impl Scheduler {
    pub(crate) fn spawn_relay<F>(&self, remote: Arc<dyn Remote>, relay: F) -> JoinHandle<F::Output>
    where
        F: Future<Output: 'static> + 'static,
    {
        let details = Details::of_relay(&remote, self.meter.measure());
        let (task, handle) = Task::new(&self.home, relay, Priority::Normal, details);
        self.unfinished.update(|count| count + 1);
        observer::spawn::<F>(&self.home, task, Home::queue);
        handle
    }
}
