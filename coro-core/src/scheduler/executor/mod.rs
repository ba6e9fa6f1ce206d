//! The executor: take the first ready task, poll it, and sleep when there is none.
//!
//! A task that cannot go on is parked, and costs nothing until its waker puts it back at the end of
//! the ready list. This file is the loop. `list.rs`, `task.rs` and `waker.rs` are all that it stands on.

mod list;
mod task;
mod waker;

use core::cell::Cell;
use core::sync::atomic::Ordering::AcqRel;
use std::vec::Vec;

pub(crate) use list::{List, Node};
pub(crate) use task::{State, Storage};
pub(crate) use waker::{Hooks, Task};

use crate::driver::{Driver, Turn};
use crate::shim::{Arc, Mutex, lock};
use waker::{Inbox, NewTask, Shared, TaskContext};

/// Polls between two looks at timers, sockets and other threads, so that busy tasks cannot shut them out.
const EVENT_INTERVAL: u32 = 64;

pub(crate) struct Executor<H: Hooks> {
    shared: Arc<Shared<H>>,
    /// Whatever else can wake a task, and the one place where the thread sleeps.
    pub(crate) driver: Driver,
    pub(crate) unfinished: Cell<usize>,
    polls_left: Cell<u32>,
}

impl<H: Hooks> Executor<H> {
    pub(crate) fn new(hooks: H) -> Self {
        let (driver, thread) = (Driver::new(), waker::this_thread());
        let inbox = Mutex::new(Some(Inbox { woken: Vec::new(), unparker: driver.unparker() }));
        let (ready, parked) = Default::default();
        let shared = Arc::new(Shared { ready, parked, hooks, thread, inbox });
        Self { shared, driver, unfinished: Cell::new(0), polls_left: Cell::new(EVENT_INTERVAL) }
    }

    pub(crate) fn hooks(&self) -> &H {
        &self.shared.hooks
    }

    pub(crate) fn ready(&self) -> &List<Task<H>> {
        &self.shared.ready
    }

    /// Adds a task to the end of the ready list, and gives the reference for its handle.
    ///
    /// # Safety
    ///
    /// As for [`Task::new`].
    #[inline]
    pub(crate) unsafe fn spawn(&self, task: NewTask<impl Future, H>, data: H::TaskData) -> Task<H> {
        let context = TaskContext { shared: Arc::clone(&self.shared), data };
        // SAFETY: the caller's promise is the same.
        let [task, handle] = unsafe { Task::new(task, context) };
        self.unfinished.update(|count| count + 1);
        self.shared.ready.push_back(task);
        handle
    }

    /// Polls the first ready task. If there is none, sleeps until one may be. Calls on this path cost
    /// a third of a task switch, so it is all inlined.
    #[inline(always)]
    pub(crate) fn tick(&self) {
        if self.polls_left.get() == 0 {
            self.take_wakes(Turn::NonBlocking);
            self.polls_left.set(EVENT_INTERVAL);
        }
        match self.next_task() {
            Some(task) => {
                self.polls_left.update(|left| left - 1);
                self.poll(task);
            }
            None => self.sleep(),
        }
    }

    #[inline(always)]
    fn next_task(&self) -> Option<Task<H>> {
        self.hooks().next_task(&self.shared.ready, || self.take_wakes(Turn::TimersOnly))
    }

    /// Polls a task once, and sends it where it belongs next.
    #[inline(always)]
    fn poll(&self, task: Task<H>) {
        self.hooks().around_poll(task, |task| {
            // SAFETY: the task has just left its list.
            unsafe { task.poll() };
            let (state, list) = match task.state.get() {
                State::Woken => (State::Queued, &self.shared.ready),
                State::Running => (State::Parked, &self.shared.parked),
                ended => {
                    self.unfinished.update(|count| count - 1);
                    return ended;
                }
            };
            task.state.set(state);
            list.push_back(task);
            state
        });
    }

    /// Polls one of its own tasks out of turn, if that is in a list.
    pub(crate) fn poll_now(&self, task: &Task<H>) {
        if matches!(task.state.get(), State::Queued | State::Parked) {
            // SAFETY: state-names-list.
            self.poll(unsafe { list::unlink(task.0.cast()) });
        }
    }

    #[cold]
    fn sleep(&self) {
        if !self.read_inbox() {
            self.take_wakes(Turn::Sleep);
            self.polls_left.set(EVENT_INTERVAL);
        }
    }

    /// Lets in the wakes that do not come from our own tasks.
    #[cold]
    fn take_wakes(&self, turn: Turn) {
        self.read_inbox();
        self.driver.turn(turn);
    }

    /// Returns whether there was anything in it.
    fn read_inbox(&self) -> bool {
        let woken =
            lock(&self.shared.inbox).as_mut().map(|inbox| core::mem::take(&mut inbox.woken));
        for task in woken.iter().flatten() {
            task.is_notified.swap(false, AcqRel);
            task.wake();
        }
        woken.is_some_and(|woken| !woken.is_empty())
    }

    /// Drops every task's future. It goes one at a time, since a destructor may wake or spawn others.
    pub(crate) fn shut_down(&self) {
        let Shared { ready, parked, hooks, .. } = &*self.shared;
        while let Some(task) = hooks.next_task(ready, || {}).or_else(|| parked.pop_back()) {
            task.is_aborted.set(true);
            self.poll(task);
        }
        let inbox = lock(&self.shared.inbox).take();
        drop(inbox);
    }
}
