//! What a scheduler does besides running tasks: the budget, priorities, statistics, the hook for a
//! task's end, and `inspect`. It attaches to the executor's one seam.

use core::cell::{Cell, RefCell};
use std::boxed::Box;
use std::rc::Rc;
use std::string::String;

use super::executor::{self, Hooks, List, State};
use super::priorities::{Priorities, Priority};
use super::stats::{Measure, Meter, Stats};
use crate::budget;
#[cfg(feature = "inspect")]
use crate::inspect::{TaskId, cause::Cause, event::Ending, observer::Observer, panics};

pub(crate) type Task = executor::Task<Extensions>;

/// Where a task is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TaskStatus {
    /// It waits for its turn, or for a wake.
    Pending,
    /// It is being polled.
    Running,
    /// It returned a value.
    Fulfilled,
    /// It panicked or was cancelled.
    Rejected,
}

impl TaskStatus {
    #[inline]
    pub(super) fn of(state: State) -> Self {
        match state {
            State::Queued | State::Parked => Self::Pending,
            State::Running | State::Woken => Self::Running,
            State::Fulfilled => Self::Fulfilled,
            State::Rejected => Self::Rejected,
        }
    }
}

/// How to spawn a task.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(crate) priority: Priority,
    pub(crate) name: Option<String>,
    pub(crate) measure: Measure,
    /// It is the future of `block_on`, whose end is not reported.
    pub(crate) is_root: bool,
    /// Weak, so that only the task's future keeps the work's result.
    #[cfg(feature = "blocking")]
    pub(crate) remote: Option<std::sync::Weak<dyn super::remote::Remote>>,
}

impl Options {
    #[inline]
    fn is_default(&self) -> bool {
        #[cfg(feature = "blocking")]
        if self.remote.is_some() {
            return false;
        }
        let Self { priority, name, measure, is_root, .. } = self;
        matches!(
            (priority, name, measure, is_root),
            (Priority::Normal, None, Measure::Nothing, false)
        )
    }
}

pub(crate) struct TaskData {
    /// Only a task that has asked for something pays for these.
    pub(super) details: Option<Box<Details>>,
    #[cfg(feature = "inspect")]
    pub(super) id: TaskId,
    /// Who first called `abort` on its handle.
    #[cfg(feature = "inspect")]
    pub(super) aborted_by: Cell<Option<Cause>>,
}

pub(crate) struct Details {
    pub(crate) options: Options,
    meter: Meter,
}

impl Details {
    pub(crate) fn stats(&self) -> Option<Stats> {
        (self.options.measure != Measure::Nothing).then(|| self.meter.stats())
    }
}

impl TaskData {
    pub(super) fn priority(&self) -> Priority {
        self.details.as_ref().map_or(Priority::Normal, |details| details.options.priority)
    }
}

type EndHook = Rc<dyn Fn(TaskStatus)>;

#[derive(Default)]
pub(crate) struct Extensions {
    pub(super) priorities: Priorities<Task>,
    pub(super) meter: Meter,
    pub(super) end_hook: RefCell<Option<EndHook>>,
    pub(super) is_shutting_down: Cell<bool>,
    /// The task whose code is running, if it has details.
    pub(super) running: RefCell<Option<Task>>,
    #[cfg(feature = "inspect")]
    pub(crate) observer: Observer,
}

impl Extensions {
    #[inline(always)]
    pub(super) fn task_data(&self, mut options: Options) -> TaskData {
        if !options.is_root {
            options.measure = options.measure.max(self.meter.measure());
        }
        let details = (!options.is_default()).then(|| {
            let meter = Meter::default();
            meter.set_measure(options.measure);
            self.priorities.count_spawned(options.priority);
            Box::new(Details { options, meter })
        });
        TaskData {
            details,
            #[cfg(feature = "inspect")]
            id: self.observer.next_id(),
            #[cfg(feature = "inspect")]
            aborted_by: Cell::new(None),
        }
    }

    /// # Safety
    ///
    /// The task's future is an `F`, and has not been polled.
    #[cfg_attr(not(feature = "inspect"), expect(unused_variables))]
    pub(super) unsafe fn after_spawn<F>(&self, task: &Task) {
        #[cfg(feature = "inspect")]
        {
            let TaskData { details, id, .. } = &task.context.data;
            let options =
                details.as_ref().map(|details| details.options.clone()).unwrap_or_default();
            let priority = (!options.is_root).then_some(options.priority);
            // SAFETY: the caller's promise, and state-names-stage. The observer formats locals only
            // while the scheduler is entered, so a `block_on` there panics before it polls a task.
            unsafe { self.observer.spawned(*id, options.name, priority, task.stage().cast::<F>()) };
        }
    }

    /// The executor is done, and another thread may be the one to drop the rest.
    pub(super) fn close(&self) {
        self.end_hook.take();
        #[cfg(feature = "inspect")]
        self.observer.close();
    }

    #[cold]
    #[inline(never)]
    fn poll_in_detail(&self, task: Task, poll: impl FnOnce(Task) -> State) {
        #[cfg(feature = "inspect")]
        let _cause = Cause::Outside.enter();
        let (kept, is_poll) = (task.clone(), !task.is_aborted.get());
        let data = &kept.context.data;
        let poll = || match &data.details {
            Some(details) => details.meter.record(is_poll, || poll(task)),
            None => poll(task),
        };
        self.running.replace(Some(kept.clone()));
        #[cfg(feature = "inspect")]
        let poll = || self.observe(data, is_poll, poll);
        let state = self.meter.record(is_poll, poll);
        self.running.take();
        if matches!(state, State::Fulfilled | State::Rejected) {
            self.priorities.count_ended(data.priority());
            if !data.details.as_ref().is_some_and(|details| details.options.is_root) {
                self.report_end(state);
            }
        }
    }

    #[cfg(feature = "inspect")]
    fn observe(&self, data: &TaskData, is_poll: bool, poll: impl FnOnce() -> State) -> State {
        let state = self.observer.run(data.id, is_poll, poll);
        match state {
            State::Fulfilled => self.observer.finished(data.id, Ending::Returned),
            State::Rejected if is_poll => {
                let panic = panics::take_caught().unwrap_or_default();
                self.observer.finished(data.id, Ending::Panicked(panic))
            }
            State::Rejected => {
                self.observer.finished(data.id, Ending::Cancelled(data.aborted_by.get()))
            }
            _ => {
                self.observer.suspended(data.id, (state == State::Queued).then(|| data.priority()))
            }
        }
        state
    }

    fn report_end(&self, state: State) {
        // A clone, because the hook may replace itself.
        let hook = self.end_hook.borrow().clone();
        if let Some(hook) = hook.filter(|_| !self.is_shutting_down.get()) {
            hook(TaskStatus::of(state));
        }
    }
}

impl Hooks for Extensions {
    type TaskData = TaskData;

    #[inline(always)]
    fn next_task(&self, ready: &List<Task>, take_wakes: impl FnOnce()) -> Option<Task> {
        self.priorities.pop(ready, |task| task.context.data.priority(), take_wakes)
    }

    #[inline(always)]
    fn around_poll(&self, task: Task, poll: impl FnOnce(Task) -> State) {
        budget::refill();
        let is_plain = task.context.data.details.is_none() && !task.is_aborted.get();
        if !is_plain || self.meter.measure() == Measure::Time || cfg!(feature = "inspect") {
            return self.poll_in_detail(task, poll);
        }
        self.meter.count_poll();
        if let ended @ (State::Fulfilled | State::Rejected) = poll(task) {
            self.report_end(ended);
        }
    }

    #[inline]
    fn after_wake(&self, _task: &Task) {
        #[cfg(feature = "inspect")]
        self.observer.woken(
            _task.context.data.id,
            (_task.state.get() == State::Queued).then(|| _task.context.data.priority()),
            _task.is_aborted.get(),
        );
    }
}
