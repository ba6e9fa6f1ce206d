//! What a pool's workers, tasks and handles have in common, and how it is wound up.

use core::iter;
use core::sync::atomic::Ordering::{AcqRel, SeqCst};
use core::sync::atomic::{AtomicBool, AtomicUsize, fence};
use std::boxed::Box;
use std::io;
use std::sync::Arc;

use crossbeam_deque::{Injector, Steal, Stealer};

use super::JoinHandle;
use super::idle::Idle;
use super::roster::Roster;
use super::task::{Run, Task, TaskRef};
use super::worker::Worker;
use crate::driver::SharedTimers;

pub(super) struct Shared {
    /// Tasks that were spawned or woken by a thread that is not a worker.
    pub(super) inbox: Injector<TaskRef>,
    /// The far end of each worker's queue.
    pub(super) stealers: Box<[Stealer<TaskRef>]>,
    pub(super) roster: Roster,
    pub(super) idle: Arc<Idle>,
    pub(super) timers: Arc<SharedTimers>,
    /// Workers that may still poll a task.
    pub(super) on_duty: AtomicUsize,
    is_closed: AtomicBool,
    /// Every task is cancelled, or will be by the `spawn` that made it.
    is_wound_up: AtomicBool,
}

impl Shared {
    pub(super) fn new(stealers: Box<[Stealer<TaskRef>]>) -> io::Result<Self> {
        let idle = Arc::new(Idle::new()?);
        let sleepers = Arc::clone(&idle);
        Ok(Self {
            inbox: Injector::new(),
            roster: Roster::new(stealers.len()),
            stealers,
            idle,
            timers: SharedTimers::new(move || sleepers.rouse_watcher()),
            on_duty: AtomicUsize::new(0),
            is_closed: AtomicBool::new(false),
            is_wound_up: AtomicBool::new(false),
        })
    }

    pub(super) fn spawn<F>(self: &Arc<Self>, future: F) -> JoinHandle<F::Output>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        let task = Task::new(Arc::clone(self), future);
        self.queue(task.clone());
        // It is on no roster yet, and the queues may have been emptied for the last time.
        if self.is_closed() {
            task.cancel();
        }
        JoinHandle(task)
    }

    /// Runs no task's code, since a waker may be called under a lock that the task wants.
    pub(super) fn queue(&self, task: TaskRef) {
        let Some(task) = Worker::offer(self, task) else { return };
        self.inbox.push(task);
        // Its fence also pairs with those of `go_off_duty`.
        self.idle.announce();
        if self.is_wound_up.load(SeqCst) {
            self.empty_inbox();
        }
    }

    pub(super) fn has_work(&self) -> bool {
        !self.inbox.is_empty() || self.stealers.iter().any(|queue| !queue.is_empty())
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed.load(SeqCst)
    }

    /// Each worker stops after the poll that it is in.
    pub(super) fn close(&self) {
        self.is_closed.store(true, SeqCst);
        self.idle.rouse_all();
    }

    /// The last worker to call this drops every task.
    pub(super) fn go_off_duty(&self) {
        if self.on_duty.fetch_sub(1, AcqRel) > 1 {
            return;
        }
        fence(SeqCst);
        let queued = self.stealers.iter().flat_map(|queue| drain(|| queue.steal()));
        for task in queued.chain(drain(|| self.inbox.steal())).chain(self.roster.take_all()) {
            task.cancel();
        }
        self.is_wound_up.store(true, SeqCst);
        fence(SeqCst);
        self.empty_inbox();
        self.timers.dismiss();
    }

    /// A task points to its pool, so one that was left in a queue would keep both for ever.
    fn empty_inbox(&self) {
        drain(|| self.inbox.steal()).for_each(drop);
    }
}

/// `Retry` only means that another thief got in the way.
pub(super) fn insist(steal: impl FnMut() -> Steal<TaskRef>) -> Option<TaskRef> {
    iter::repeat_with(steal).find(|attempt| !attempt.is_retry())?.success()
}

fn drain(steal: impl Fn() -> Steal<TaskRef>) -> impl Iterator<Item = TaskRef> {
    iter::from_fn(move || insist(&steal))
}
