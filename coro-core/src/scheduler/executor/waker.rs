//! A waker is a reference to a task. A wake moves that task from the parked list to the ready list.
//!
//! Only the executor's thread may touch the lists. Any other puts the task in the inbox, and unparks
//! that thread. No wake is lost, since the executor clears `is_notified` before it polls, and an unpark
//! that comes before the park is kept.
//!
//! Invariant, *state-names-list*: a task is in a list exactly when it is `Queued` or `Parked`.

use core::mem::ManuallyDrop;
use core::ptr::NonNull;
use core::sync::atomic::Ordering::AcqRel;
use core::task::{RawWaker, RawWakerVTable};
use std::vec::Vec;

use super::list::{self, List};
use super::task::{self, Schedule, State};
use crate::driver::Unparker;
use crate::shim::{self, Arc, Mutex, lock};

pub(crate) type Task<H> = task::Task<TaskContext<H>>;
pub(super) type NewTask<F, H> = NonNull<task::Storage<F, TaskContext<H>>>;

/// The one seam, where priorities, statistics and `inspect` attach. With none of them, the next task
/// is `ready.pop_front()`, and `around_poll` is `poll(task)`.
///
/// Any thread may drop the hooks and a task's data, once the executor has been dropped.
pub(crate) trait Hooks: Sized + 'static {
    type TaskData;

    fn next_task(&self, ready: &List<Task<Self>>, take_wakes: impl FnOnce()) -> Option<Task<Self>>;
    fn around_poll(&self, task: Task<Self>, poll: impl FnOnce(Task<Self>) -> State);
    fn after_wake(&self, task: &Task<Self>);
}

pub(crate) struct TaskContext<H: Hooks> {
    pub(super) shared: Arc<Shared<H>>,
    pub(crate) data: H::TaskData,
}

/// The part of an executor that its tasks point to.
pub(super) struct Shared<H: Hooks> {
    pub(super) ready: List<Task<H>>,
    /// Wakers point at these tasks. The list is there so that they can be dropped with the executor.
    pub(super) parked: List<Task<H>>,
    pub(super) hooks: H,
    /// Other threads use only these two. The inbox is `None` once the executor is gone.
    pub(super) thread: usize,
    pub(super) inbox: Mutex<Option<Inbox<H>>>,
}

pub(super) struct Inbox<H: Hooks> {
    pub(super) woken: Vec<Task<H>>,
    pub(super) unparker: Unparker,
}

/// Tells the threads that are alive apart, and is quicker to get than a `ThreadId`.
#[inline]
pub(super) fn this_thread() -> usize {
    shim::thread_local!(
        static MARKER: u8 = const { 0 };
    );
    MARKER.with(|marker| core::ptr::from_ref(marker).addr())
}

impl<H: Hooks> Task<H> {
    /// Makes sure that the task is polled again, unless it has ended.
    #[inline]
    pub(crate) fn wake(&self) {
        let shared = &self.context.shared;
        if shared.thread != this_thread() {
            return self.wake_remotely();
        }
        match self.state.get() {
            State::Running => self.state.set(State::Woken),
            State::Parked => {
                self.state.set(State::Queued);
                // SAFETY: state-names-list.
                shared.ready.push_back(unsafe { list::unlink(self.0.cast()) });
            }
            _ => return,
        }
        shared.hooks.after_wake(self);
    }

    #[cold]
    fn wake_remotely(&self) {
        if !self.is_notified.swap(true, AcqRel)
            && let Some(inbox) = &mut *lock(&self.context.shared.inbox)
        {
            inbox.woken.push(self.clone());
            if inbox.woken.len() == 1 {
                inbox.unparker.unpark();
            }
        }
    }
}

// SAFETY: `in_waker` gives each function the task, and `wake` checks which thread it is on.
unsafe impl<H: Hooks> Schedule for TaskContext<H> {
    const WAKER_VTABLE: RawWakerVTable = RawWakerVTable::new(
        |data| {
            core::mem::forget(Task::clone(&in_waker::<H>(data)));
            RawWaker::new(data, &Self::WAKER_VTABLE)
        },
        |data| ManuallyDrop::into_inner(in_waker::<H>(data)).wake(),
        |data| in_waker::<H>(data).wake(),
        |data| drop(ManuallyDrop::into_inner(in_waker::<H>(data))),
    );
}

fn in_waker<H: Hooks>(data: *const ()) -> ManuallyDrop<Task<H>> {
    // SAFETY: a waker with that vtable holds a pointer to a task.
    ManuallyDrop::new(task::Task(unsafe { NonNull::new_unchecked(data.cast_mut().cast()) }))
}
