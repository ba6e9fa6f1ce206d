//! What is known of one scheduler's tasks. The scheduler tells it of each step.

use core::any::type_name;
use core::cell::{Cell, RefCell};
use core::cmp::Reverse;
use core::ops::Range;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::cause::Cause;
use super::dump::{Activity, Dump, TaskDump, TaskId};
use super::event::{Action, Ending, Event};
use super::names::task_name;
use super::recorder::Recorder;
use super::session::Session;
use super::watch::{Node, watch_task};
use super::{MOST_LISTED, environment, machines};
use crate::ResumePoint;
use crate::scheduler::priorities::Priority;

/// Sorts as the tasks would run.
type Position = (Reverse<Priority>, u64);

struct Observed {
    given_name: Option<String>,
    type_name: &'static str,
    cause: Cause,
    /// Where its future was at the spawn, if that is a machine.
    start: Option<ResumePoint>,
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

    fn spawn_action(&self, existing: Option<TaskDump>) -> Action {
        Action::Spawn { name: self.name(), cause: self.cause, start: self.start, existing }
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
    /// Each lasts as long as its [`Recorder`].
    sessions: RefCell<Vec<Weak<RefCell<Session>>>>,
    /// The one that `CORO_RECORD` asks for.
    own_recorder: Cell<Option<Recorder>>,
}

/// Where a method takes a priority, the task has joined the ready list if there is one.
impl Observer {
    pub(crate) fn next_id(&self) -> TaskId {
        self.spawned.update(|count| count + 1);
        TaskId(self.spawned.get())
    }

    /// It panics if the environment asks for a recording that cannot be made.
    pub(crate) fn spawned<F>(
        &self,
        id: TaskId,
        given_name: Option<String>,
        priority: Option<Priority>,
        future: &F,
    ) {
        let address = core::ptr::from_ref(future).addr();
        let (type_name, bytes) = (type_name::<F>(), address..address + size_of::<F>());
        let task = Observed {
            given_name,
            type_name,
            cause: self.cause(),
            start: machines::resume_point(future),
            bytes,
            root: Arc::default(),
            was_polled: false,
            position: None,
        };
        self.tasks.borrow_mut().insert(id, task);
        self.set_ready(id, priority);
        // Only now, so that a scheduler with nothing to tell takes no file.
        if id == TaskId(1) {
            let session = environment::session()
                .unwrap_or_else(|error| panic!("CORO_RECORD is set, but: {error}"));
            self.own_recorder.set(session.map(|session| self.attach(session)));
        }
        self.record(id, || self.with_task(id, |task| task.spawn_action(None)));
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
        self.sessions().for_each(|session| session.borrow_mut().correct_resume(resumed));
        self.running.take();
        result
    }

    pub(crate) fn suspended(&self, id: TaskId, priority: Option<Priority>) {
        self.set_ready(id, priority);
        self.record(id, || {
            let root = self.root(id);
            Action::Suspend { frames: root.frames(), joins: root.joins() }
        });
    }

    pub(crate) fn woken(&self, id: TaskId, priority: Option<Priority>) {
        self.set_ready(id, priority);
        self.record(id, || Action::Wake(self.cause()));
    }

    pub(crate) fn finished(&self, id: TaskId, ending: Ending) {
        self.tasks.borrow_mut().remove(&id);
        self.record(id, || Action::Finish(ending));
    }

    /// Whether the unfinished task whose future is at `address` is this scheduler's.
    pub(crate) fn has_task(&self, id: TaskId, address: usize) -> bool {
        self.tasks.borrow().get(&id).is_some_and(|task| task.bytes.start == address)
    }

    pub(crate) fn close(&self) {
        self.sessions.take();
        self.own_recorder.take();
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
            joins: root.joins(),
        });
        Dump { tasks: tasks.collect() }
    }

    /// A recording that starts late first introduces the tasks that are already there.
    pub(crate) fn add_recorder(&self, limit: u64) -> Recorder {
        let mut session = Session::in_memory(limit);
        let mut dumps =
            BTreeMap::from_iter(self.dump().tasks.into_iter().map(|task| (task.id, task)));
        for (&id, task) in &*self.tasks.borrow() {
            session.record(&self.event(id, task.spawn_action(dumps.remove(&id))));
        }
        if let Some(id) = self.running.get() {
            session.record(&self.event(id, self.resume_action(id)));
        }
        self.attach(session)
    }

    fn attach(&self, session: Session) -> Recorder {
        let session = Rc::new(RefCell::new(session));
        self.sessions.borrow_mut().push(Rc::downgrade(&session));
        Recorder(session)
    }

    fn sessions(&self) -> impl Iterator<Item = Rc<RefCell<Session>>> {
        let mut sessions = self.sessions.borrow_mut();
        sessions.retain(|session| session.strong_count() > 0);
        Vec::from_iter(sessions.iter().filter_map(Weak::upgrade)).into_iter()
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

    fn resume_action(&self, id: TaskId) -> Action {
        Action::Resume { at: self.with_task(id, |task| task.root.first_point().or(task.start)) }
    }

    fn cause(&self) -> Cause {
        Cause::current(self.running.get())
    }

    /// Makes the event only if something is recording. That may run a local's `Debug`, so no session
    /// is held meanwhile.
    fn record(&self, id: TaskId, action: impl FnOnce() -> Action) {
        if self.sessions().any(|session| session.borrow().is_recording()) {
            let event = self.event(id, action());
            self.sessions().for_each(|session| session.borrow_mut().record(&event));
        }
    }

    fn event(&self, task: TaskId, action: Action) -> Event {
        let all = self.ready.borrow();
        let ready = Vec::from_iter(all.values().take(MOST_LISTED).map(|task| task.0));
        Event { task, action, ready_more: all.len() - ready.len(), ready }
    }
}
