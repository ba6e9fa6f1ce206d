//! The hooks through which the feature `inspect` sees the scheduler. `unobserved.rs` has the same
//! ones, empty.
//!
//! Dumps and recordings read the scheduler's own lists, so there is no copy to fall out of step.
//!
//! Invariant, *nothing-goes-abroad*: another thread may free a task or a [`Home`], so a task's
//! frames and name are dropped as it ends, and the recordings are let go as the scheduler is dropped.

use core::any::type_name;
use core::cell::{Cell, RefCell};
use core::iter::successors;
use core::ptr::NonNull;
use core::task::Poll;
use std::string::String;
use std::vec::Vec;

use super::Scheduler;
use super::details::Details;
use super::home::{Home, StandIn};
use super::levels::{LEVELS, Priority};
use super::task::{ABORTED, Header, Polled, State, Task, TaskStatus};
use super::waker::TaskRef;
use crate::inspect::event::{Action, Ending, Event, Ready};
use crate::inspect::names::task_name;
use crate::inspect::recorder::Tapes;
use crate::inspect::watch::capture;
use crate::inspect::{Activity, Dump, Frame, Recorder, TaskDump, TaskId};
use crate::ready::Link;

/// What is known of one task. It lies in the task's header.
#[derive(Default)]
pub(super) struct Notes {
    id: Cell<u64>,
    type_name: Cell<&'static str>,
    /// A copy of the name that it was given, since a walk along a list sees only headers.
    given_name: RefCell<Option<String>>,
    /// The number that it drew when it last joined its ready list.
    ticket: Cell<u64>,
    was_polled: Cell<bool>,
    frames: RefCell<Vec<Frame>>,
}

impl Notes {
    fn id(&self) -> TaskId {
        TaskId(self.id.get())
    }

    fn name(&self) -> String {
        self.given_name.borrow().clone().unwrap_or_else(|| task_name(self.type_name.get()))
    }

    fn spawn(&self) -> Action {
        Action::Spawn { name: self.name() }
    }

    fn resume(&self) -> Action {
        Action::Resume { at: self.frames.borrow().first().map(|frame| frame.point) }
    }
}

/// What is known of one scheduler.
#[derive(Default)]
pub(super) struct Observer {
    spawned: Cell<u64>,
    /// Tickets give the length of each ready list without a walk along it.
    next_tickets: [Cell<u64>; LEVELS],
    /// The task whose code is running, be it a poll or a destructor.
    running: RefCell<Option<TaskRef>>,
    /// Whether the future of `block_on` has returned.
    has_returned: Cell<bool>,
    tapes: Tapes,
}

impl Observer {
    pub(super) fn queued(&self, task: &Task) {
        let next = &self.next_tickets[task.header().level()];
        task.header().notes.ticket.set(next.replace(next.get() + 1));
    }

    fn running(&self) -> Option<TaskRef> {
        self.running.borrow().clone()
    }
}

/// Has `place` put a new task, which runs an `F`, in a list.
pub(super) fn spawn<F>(home: &Home, task: Task, place: impl FnOnce(&Home, Task)) {
    let reference = task.reference().clone();
    let notes = &reference.header().notes;
    home.observer.spawned.update(|count| count + 1);
    notes.id.set(home.observer.spawned.get());
    notes.type_name.set(type_name::<F>());
    notes.given_name.replace(reference.details().and_then(Details::name).map(String::from));
    place(home, task);
    // Only now, so that a scheduler with nothing to tell takes no file.
    if notes.id.get() == 1 {
        home.observer.tapes.add_from_environment();
    }
    record(home, notes, || notes.spawn());
}

/// Polls a task. Unless it ends, [`suspended`] follows.
pub(super) fn poll(home: &Home, task: Task) -> Polled {
    let reference = task.reference().clone();
    if task.header().has(ABORTED) {
        cancel(home, task);
        return Polled::Ended(TaskStatus::Rejected);
    }
    let polled = resume(home, &reference, || task.poll());
    match polled {
        Polled::Ended(TaskStatus::Fulfilled) => finish(home, &reference, Ending::Returned),
        Polled::Ended(_) => finish(home, &reference, Ending::Panicked),
        Polled::Yielded(_) | Polled::Waiting(_) => {}
    }
    polled
}

/// The task that was running is back in a list.
pub(super) fn suspended(home: &Home) {
    if let Some(task) = home.observer.running.take() {
        let notes = &task.header().notes;
        record(home, notes, || Action::Suspend { frames: notes.frames.borrow().clone() });
    }
}

/// A wake has earned `task` another poll.
pub(super) fn woken(home: &Home, task: &TaskRef) {
    let by = || home.observer.running().map(|running| running.header().notes.id());
    record(home, &task.header().notes, || Action::Wake { by: by() });
}

/// Drops a task's future without polling it.
pub(super) fn cancel(home: &Home, task: Task) {
    let reference = task.reference().clone();
    home.observer.running.replace(Some(reference.clone()));
    // A machine that a destructor polls is no child of the task that is dropping this scheduler.
    capture(|| task.cancel());
    finish(home, &reference, Ending::Cancelled);
}

/// Polls the future of `block_on`. If it returns or panics, it counts as running until [`left`].
pub(super) fn poll_for<T>(stand_in: &StandIn<'_>, poll: impl FnOnce() -> Poll<T>) -> Poll<T> {
    let poll = resume(stand_in.home, &stand_in.task, poll);
    match poll {
        Poll::Ready(_) => stand_in.home.observer.has_returned.set(true),
        Poll::Pending => suspended(stand_in.home),
    }
    poll
}

/// `block_on` is over, and its future is dropped.
pub(super) fn left(StandIn { home, task }: &StandIn<'_>) {
    let ending = match (home.observer.has_returned.take(), home.observer.running()) {
        (true, _) => Ending::Returned,
        (false, Some(_)) => Ending::Panicked,
        (false, None) => Ending::Cancelled,
    };
    finish(home, task, ending);
}

/// The scheduler is being dropped, and every task has ended.
pub(super) fn close(home: &Home) {
    home.observer.tapes.clear();
}

fn resume<R>(home: &Home, task: &TaskRef, poll: impl FnOnce() -> R) -> R {
    let notes = &task.header().notes;
    home.observer.running.replace(Some(task.clone()));
    notes.was_polled.set(true);
    record(home, notes, || notes.resume());
    let (result, seen) = capture(poll);
    home.observer.tapes.correct_resume(seen.resumed);
    notes.frames.replace(seen.frames);
    result
}

fn finish(home: &Home, task: &TaskRef, ending: Ending) {
    let notes = &task.header().notes;
    home.observer.running.take();
    notes.frames.take();
    notes.given_name.take();
    record(home, notes, || Action::Finish(ending));
}

fn record(home: &Home, notes: &Notes, action: impl FnOnce() -> Action) {
    home.observer.tapes.record(|| event(home, notes, action()));
}

fn event(home: &Home, notes: &Notes, action: Action) -> Event {
    let firsts =
        Priority::ALL.map(|priority| tasks(home, home.ready.list(priority).first()).next());
    let length =
        |first: &Header| home.observer.next_tickets[first.level()].get() - first.notes.ticket.get();
    let count = firsts.into_iter().flatten().map(length).sum();
    let ready = Ready::new(queued(home).map(|task| task.notes.id()), count);
    Event { task: notes.id(), action, ready }
}

/// The ready tasks, in the order in which they would run.
fn queued(home: &Home) -> impl Iterator<Item = &Header> {
    let levels = Priority::ALL.into_iter().rev();
    levels.flat_map(|priority| tasks(home, home.ready.list(priority).first()))
}

/// The tasks of one of the lists of `_home`. No task's code may run while they are in use.
fn tasks(_home: &Home, first: Option<NonNull<Link>>) -> impl Iterator<Item = &Header> {
    // SAFETY: linked-means-owned, and a header starts with its link. Nothing in this module
    // changes a list, or calls what could, during a walk.
    let header = |link: NonNull<Link>| unsafe { link.cast::<Header>().as_ref() };
    successors(first.map(header), move |task| task.link.next.get().map(header))
}

/// Every unfinished task, oldest first.
fn all_tasks<'a>(home: &'a Home, running: Option<&'a TaskRef>) -> Vec<&'a Header> {
    let listed = queued(home).chain(tasks(home, home.parked.first()));
    let mut all: Vec<_> = listed.chain(running.map(TaskRef::header)).collect();
    all.sort_by_key(|task| task.notes.id());
    // The stand-in of `block_on` stays in a list while its future runs.
    all.dedup_by_key(|task| task.notes.id());
    all
}

impl Scheduler {
    /// Every unfinished task as an await tree. See [`inspect::dump`](crate::inspect::dump).
    ///
    /// ```
    /// let scheduler = coro_core::Scheduler::new();
    /// scheduler.spawn(std::future::pending::<()>());
    /// assert_eq!(scheduler.dump().to_string(), "task 1 (Pending<()>): not started\n");
    /// ```
    pub fn dump(&self) -> Dump {
        let running = self.home.observer.running();
        let running_id = running.as_ref().map(|task| task.header().notes.id());
        let describe = |Header { notes, state, .. }: &Header| TaskDump {
            id: notes.id(),
            name: notes.name(),
            activity: match state.get() {
                _ if running_id == Some(notes.id()) => Activity::Running,
                _ if !notes.was_polled.get() => Activity::NotStarted,
                State::Queued => Activity::Ready,
                _ => Activity::Waiting,
            },
            frames: notes.frames.borrow().clone(),
        };
        Dump { tasks: all_tasks(&self.home, running.as_ref()).into_iter().map(describe).collect() }
    }

    /// Starts to record this scheduler. See [`inspect::record`](crate::inspect::record).
    ///
    /// ```
    /// let scheduler = coro_core::Scheduler::new();
    /// let recorder = scheduler.record();
    /// scheduler.block_on(async {});
    /// assert_eq!(recorder.stop().to_string().lines().count(), 3);
    /// ```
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
        let home = &*self.home;
        let running = home.observer.running();
        // A recording that starts late first introduces the tasks that are already there.
        let spawns = all_tasks(home, running.as_ref())
            .into_iter()
            .map(|task| event(home, &task.notes, task.notes.spawn()));
        let resume = running.iter().map(|task| &task.header().notes);
        let resume = resume.map(|notes| event(home, notes, notes.resume()));
        home.observer.tapes.add_recorder(bytes, spawns.chain(resume))
    }
}
