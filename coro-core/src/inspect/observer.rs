//! What is known of one scheduler's tasks. The scheduler tells it of each step.

use core::any::type_name;
use core::cell::{Cell, RefCell};
use core::cmp::Reverse;
use core::ops::Range;
use std::collections::BTreeMap;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::dump::{Activity, Dump, TaskDump, TaskId};
use super::event::{Action, Ending, Event, Ready};
use super::names::task_name;
use super::recorder::{Recorder, Recorders};
use super::watch::{Node, watch_task};
use crate::scheduler::priorities::Priority;

/// Sorts as the tasks would run.
type Position = (Reverse<Priority>, u64);

struct Observed {
    given_name: Option<String>,
    type_name: &'static str,
    /// Where its future lies.
    bytes: Range<usize>,
    /// The parent of its outermost machines.
    root: Arc<Node>,
    was_polled: bool,
    /// Set while it is ready.
    position: Option<Position>,
}

impl Observed {
    fn name(&self) -> String {
        self.given_name.clone().unwrap_or_else(|| task_name(self.type_name))
    }
}

#[derive(Default)]
pub(crate) struct Observer {
    spawned: Cell<u64>,
    queued: Cell<u64>,
    tasks: RefCell<BTreeMap<TaskId, Observed>>,
    ready: RefCell<BTreeMap<Position, TaskId>>,
    /// The task whose code is running, be it a poll or a destructor.
    running: Cell<Option<TaskId>>,
    recorders: Recorders,
}

/// Where a method takes a priority, the task has joined the ready list if there is one.
impl Observer {
    pub(crate) fn next_id(&self) -> TaskId {
        self.spawned.update(|count| count + 1);
        TaskId(self.spawned.get())
    }

    /// The task's future is an `F` at `address`.
    pub(crate) fn spawned<F>(
        &self,
        id: TaskId,
        given_name: Option<String>,
        priority: Option<Priority>,
        address: usize,
    ) {
        let (type_name, bytes) = (type_name::<F>(), address..address + size_of::<F>());
        let task = Observed {
            given_name,
            type_name,
            bytes,
            root: Arc::default(),
            was_polled: false,
            position: None,
        };
        self.tasks.borrow_mut().insert(id, task);
        self.set_ready(id, priority);
        // Only now, so that a scheduler with nothing to tell takes no file.
        if id == TaskId(1) {
            self.recorders.add_from_environment();
        }
        self.record(id, || self.spawn_action(id));
    }

    /// Runs a poll of the task, or else the destructor of its future.
    pub(crate) fn run<R>(&self, id: TaskId, is_poll: bool, body: impl FnOnce() -> R) -> R {
        self.set_ready(id, None);
        self.running.set(Some(id));
        let (root, bytes) = self.with_task(id, |task| {
            task.was_polled = true;
            (Arc::clone(&task.root), task.bytes.clone())
        });
        if is_poll {
            self.record(id, || self.resume_action(id));
        }
        let (result, resumed) = watch_task(root, bytes, body);
        self.recorders.correct_resume(resumed);
        self.running.take();
        result
    }

    pub(crate) fn suspended(&self, id: TaskId, priority: Option<Priority>) {
        self.set_ready(id, priority);
        self.record(id, || Action::Suspend { frames: self.root(id).frames() });
    }

    pub(crate) fn woken(&self, id: TaskId, priority: Option<Priority>) {
        self.set_ready(id, priority);
        self.record(id, || Action::Wake { by: self.running.get() });
    }

    pub(crate) fn finished(&self, id: TaskId, ending: Ending) {
        self.tasks.borrow_mut().remove(&id);
        self.record(id, || Action::Finish(ending));
    }

    pub(crate) fn close(&self) {
        self.recorders.clear();
    }

    pub(crate) fn dump(&self) -> Dump {
        let describe = |(&id, task): (&TaskId, &Observed)| {
            let activity = match task.position {
                _ if self.running.get() == Some(id) => Activity::Running,
                _ if !task.was_polled => Activity::NotStarted,
                Some(_) => Activity::Ready,
                None => Activity::Waiting,
            };
            (id, task.name(), activity, Arc::clone(&task.root))
        };
        // A local's `Debug` may wake or spawn a task, so nothing is borrowed while it runs.
        let listed = Vec::from_iter(self.tasks.borrow().iter().map(describe));
        let tasks = listed.into_iter().map(|(id, name, activity, root)| TaskDump {
            id,
            name,
            activity,
            frames: root.frames(),
        });
        Dump { tasks: tasks.collect() }
    }

    /// A recording that starts late first introduces the tasks that are already there.
    pub(crate) fn add_recorder(&self, limit: u64) -> Recorder {
        let ids = Vec::from_iter(self.tasks.borrow().keys().copied());
        let spawns = ids.into_iter().map(|id| self.event(id, self.spawn_action(id)));
        let resume = self.running.get().map(|id| self.event(id, self.resume_action(id)));
        self.recorders.add_in_memory(limit, spawns.chain(resume))
    }

    fn with_task<R>(&self, id: TaskId, body: impl FnOnce(&mut Observed) -> R) -> R {
        body(self.tasks.borrow_mut().get_mut(&id).expect("the task has not finished"))
    }

    fn root(&self, id: TaskId) -> Arc<Node> {
        self.with_task(id, |task| Arc::clone(&task.root))
    }

    fn set_ready(&self, id: TaskId, priority: Option<Priority>) {
        let new = priority
            .map(|priority| (Reverse(priority), self.queued.replace(self.queued.get() + 1)));
        let old = self.with_task(id, |task| core::mem::replace(&mut task.position, new));
        let mut ready = self.ready.borrow_mut();
        old.and_then(|old| ready.remove(&old));
        ready.extend(new.map(|new| (new, id)));
    }

    fn spawn_action(&self, id: TaskId) -> Action {
        Action::Spawn { name: self.with_task(id, |task| task.name()) }
    }

    fn resume_action(&self, id: TaskId) -> Action {
        Action::Resume { at: self.root(id).first_point() }
    }

    fn record(&self, id: TaskId, action: impl FnOnce() -> Action) {
        self.recorders.record(|| self.event(id, action()));
    }

    fn event(&self, task: TaskId, action: Action) -> Event {
        let ready = self.ready.borrow();
        Event { task, action, ready: Ready::new(ready.values().copied(), ready.len() as u64) }
    }
}
