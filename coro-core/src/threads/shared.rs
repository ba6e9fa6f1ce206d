//! What a pool's workers, tasks and handles have in common, and how it shuts down.

use core::iter;
use core::sync::atomic::Ordering::{AcqRel, SeqCst};
use core::sync::atomic::{AtomicBool, AtomicUsize, fence};
use std::boxed::Box;
use std::sync::Arc;

use crossbeam_deque::{Injector, Steal, Stealer};

use super::JoinHandle;
use super::idle::Idle;
use super::io_parker::IoParker;
use super::owned_tasks::OwnedTasks;
use super::task::{Run, Task, TaskRef};
use super::worker::Worker;
use crate::driver::SharedTimers;

pub(super) struct Shared {
    /// Tasks that were spawned or woken by a thread that is not a worker.
    pub(super) injector: Injector<TaskRef>,
    /// The far end of each worker's queue.
    pub(super) stealers: Box<[Stealer<TaskRef>]>,
    pub(super) owned: OwnedTasks,
    pub(super) idle: Arc<Idle>,
    pub(super) timers: Arc<SharedTimers>,
    /// Workers that may still poll a task.
    pub(super) live_workers: AtomicUsize,
    is_closed: AtomicBool,
    /// Every task is cancelled, or will be by the `spawn` that made it.
    is_shut_down: AtomicBool,
}

impl Shared {
    pub(super) fn new(stealers: Box<[Stealer<TaskRef>]>, parker: &Arc<IoParker>) -> Self {
        let idle = Arc::new(Idle::new(parker));
        let sleepers = Arc::clone(&idle);
        Self {
            injector: Injector::new(),
            owned: OwnedTasks::new(stealers.len()),
            stealers,
            idle,
            timers: SharedTimers::new(move || sleepers.unpark_driver()),
            live_workers: AtomicUsize::new(0),
            is_closed: AtomicBool::new(false),
            is_shut_down: AtomicBool::new(false),
        }
    }

    pub(super) fn spawn<F>(self: &Arc<Self>, future: F) -> JoinHandle<F::Output>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        let task = Task::new(Arc::clone(self), future);
        self.queue(task.clone());
        // It is not in `owned` yet, and the queues may have been emptied for the last time.
        if self.is_closed() {
            task.cancel();
        }
        JoinHandle(task)
    }

    /// Runs no task's code, since a waker may be called under a lock that the task wants.
    pub(super) fn queue(&self, task: TaskRef) {
        let Some(task) = Worker::push_local(self, task) else { return };
        self.injector.push(task);
        // Its fence also pairs with those of `exit_worker`.
        self.idle.notify_one();
        if self.is_shut_down.load(SeqCst) {
            self.drain_injector();
        }
    }

    pub(super) fn has_work(&self) -> bool {
        !self.injector.is_empty() || self.stealers.iter().any(|queue| !queue.is_empty())
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed.load(SeqCst)
    }

    /// Each worker stops after the poll that it is in.
    pub(super) fn close(&self) {
        self.is_closed.store(true, SeqCst);
        self.idle.unpark_all();
    }

    /// The last worker to call this drops every task.
    pub(super) fn exit_worker(&self) {
        if self.live_workers.fetch_sub(1, AcqRel) > 1 {
            return;
        }
        fence(SeqCst);
        let queued = self.stealers.iter().flat_map(|queue| drain(|| queue.steal()));
        for task in queued.chain(drain(|| self.injector.steal())).chain(self.owned.take_all()) {
            task.cancel();
        }
        self.is_shut_down.store(true, SeqCst);
        fence(SeqCst);
        self.drain_injector();
        self.timers.shut_down();
    }

    /// A task points to its pool, so one that was left in a queue would keep both for ever.
    fn drain_injector(&self) {
        drain(|| self.injector.steal()).for_each(drop);
    }
}

/// `Retry` only means that another thief got in the way.
pub(super) fn steal_retrying(steal: impl FnMut() -> Steal<TaskRef>) -> Option<TaskRef> {
    iter::repeat_with(steal).find(|attempt| !attempt.is_retry())?.success()
}

fn drain(steal: impl Fn() -> Steal<TaskRef>) -> impl Iterator<Item = TaskRef> {
    iter::from_fn(move || steal_retrying(&steal))
}
