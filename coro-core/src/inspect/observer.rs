//! What is known of one scheduler's tasks. The scheduler tells it of each step.

use core::any::type_name;
use core::cell::{Cell, RefCell};
use core::cmp::Reverse;
use core::ptr::NonNull;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::branch::WokenBranch;
use super::cause::Cause;
use super::dump::{Activity, Dump, TaskDump, TaskId};
use super::event::{Action, Ending, Event};
use super::names::task_name;
use super::recorder::Recorder;
use super::session::Session;
use super::text::Formatter;
use super::tree::Node;
use super::walk::{self, Values, Walk};
use super::watch::{Scope, TaskPoll};
use super::{Frame, MOST_LISTED, environment, panics};
use crate::ResumePoint;
use crate::driver::lock;
use crate::scheduler::priorities::Priority;

/// Sorts as the tasks would run.
type Position = (Reverse<Priority>, u64);

struct Observed {
    given_name: Option<String>,
    type_name: &'static str,
    cause: Cause,
    /// Where its future was at the spawn, if that is a machine.
    start: Option<ResumePoint>,
    future: TaskFuture,
    /// Cleared from the start of a poll until the task has suspended.
    is_at_rest: bool,
    woken_branch: Arc<WokenBranch>,
    /// The parent of its outermost machines.
    root: Arc<Node>,
    was_polled: bool,
    is_of_block_on: bool,
    /// Set while it is ready.
    position: Option<Position>,
}

/// Where each walk of a task starts.
#[derive(Clone, Copy)]
struct TaskFuture {
    address: NonNull<()>,
    walk: unsafe fn(NonNull<()>, &mut Walk<'_>),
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
    recording_formatter: Cell<Option<Formatter>>,
    is_walking: Cell<bool>,
}

/// Where a method takes a priority, the task has joined the ready list if there is one.
impl Observer {
    pub(crate) fn next_id(&self) -> TaskId {
        self.spawned.update(|count| count + 1);
        TaskId(self.spawned.get())
    }

    /// It panics if the environment asks for a recording that cannot be made.
    ///
    /// # Safety
    ///
    /// `future` stays where it is until [`finished`](Self::finished), and only [`run`](Self::run)
    /// changes or drops it. That cannot be called during [`dump`](Self::dump) or
    /// [`suspended`](Self::suspended), which run the `Debug` of locals.
    pub(crate) unsafe fn spawned<F>(
        &self,
        id: TaskId,
        given_name: Option<String>,
        priority: Option<Priority>,
        future: NonNull<F>,
    ) {
        let task = Observed {
            given_name,
            type_name: type_name::<F>(),
            cause: self.cause(),
            // SAFETY: the caller's promise.
            start: walk::resume_point(unsafe { future.as_ref() }),
            future: TaskFuture {
                address: future.cast(),
                // SAFETY: `frames` passes that address, while the future is at rest.
                walk: |address, walk| walk.child(unsafe { address.cast::<F>().as_ref() }),
            },
            is_at_rest: true,
            woken_branch: Arc::default(),
            root: Arc::default(),
            was_polled: false,
            is_of_block_on: priority.is_none(),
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
        let (root, woken_branch) = self.with_task(id, |task| {
            (task.was_polled, task.is_at_rest) = (true, false);
            (Arc::clone(&task.root), Arc::clone(&task.woken_branch))
        });
        if is_poll {
            self.record(id, || self.resume_action(id));
        }
        lock(&woken_branch).take();
        panics::take_caught();
        let woken_branch = self.is_recording().then_some(woken_branch);
        let poll = Rc::new(TaskPoll { resumed: Cell::new(None), woken_branch });
        let result = Scope::new(&poll, &root).enter(body);
        self.sessions().for_each(|session| session.borrow_mut().correct_resume(poll.resumed.get()));
        self.running.take();
        result
    }

    pub(crate) fn suspended(&self, id: TaskId, priority: Option<Priority>) {
        self.with_task(id, |task| task.is_at_rest = true);
        self.set_ready(id, priority);
        self.record(id, || {
            let kept = self.recording_formatter.take();
            let mut formatter = kept.unwrap_or_else(Formatter::for_recording);
            let (frames, waits) = (self.frames(id, &mut formatter), &self.root(id).waits);
            self.recording_formatter.set(Some(formatter));
            Action::Suspend { frames, joins: waits.joins(), branches: waits.branches() }
        });
    }

    pub(crate) fn woken(&self, id: TaskId, priority: Option<Priority>, is_abort: bool) {
        self.set_ready(id, priority);
        self.record(id, || {
            let branch = self.with_task(id, |task| lock(&task.woken_branch).take());
            Action::Wake { cause: self.cause(), branch, is_abort }
        });
    }

    pub(crate) fn finished(&self, id: TaskId, ending: Ending) {
        let is_of_block_on = self.with_task(id, |task| task.is_of_block_on);
        self.tasks.borrow_mut().remove(&id);
        let ending = match ending {
            // A `block_on` that unwinds drops its own future, and the scheduler lives on.
            Ending::Cancelled(None) if !is_of_block_on => Ending::ShutDown,
            other => other,
        };
        self.record(id, || Action::Finish(ending));
    }

    /// Whether the unfinished task whose future is at `address` is this scheduler's.
    pub(crate) fn has_task(&self, id: TaskId, address: NonNull<()>) -> bool {
        self.tasks.borrow().get(&id).is_some_and(|task| task.future.address == address)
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
            frames: self.frames(id, &mut Formatter::default()),
            joins: root.waits.joins(),
            branches: root.waits.branches(),
        });
        Dump { tasks: tasks.collect() }
    }

    /// The task's tree, with the values that a walk from its future can reach.
    fn frames(&self, id: TaskId, formatter: &mut Formatter) -> Vec<Frame> {
        let mut walk = Walk { values: Values::new(), formatter };
        let future = self.with_task(id, |task| task.is_at_rest.then_some(task.future));
        // A dump inside a local's `Debug` would otherwise format that local again.
        if let Some(future) = future.filter(|_| !self.is_walking.replace(true)) {
            // SAFETY: it is not in `run`, and `spawned` was promised that it will not be meanwhile.
            unsafe { (future.walk)(future.address, &mut walk) };
            self.is_walking.set(false);
        }
        self.root(id).frames(&mut walk.values)
    }

    /// A recording that starts late first introduces the tasks that are already there.
    pub(crate) fn add_recorder(&self, limit: u64, now: Dump) -> Recorder {
        let mut session = Session::in_memory(limit);
        let mut dumps = BTreeMap::from_iter(now.tasks.into_iter().map(|task| (task.id, task)));
        for (&id, task) in &*self.tasks.borrow() {
            session.record(&self.event(id, task.spawn_action(dumps.remove(&id))));
        }
        if let Some(id) = self.running.get() {
            session.record(&self.event(id, self.resume_action(id)));
        }
        self.attach(session)
    }

    fn attach(&self, session: Session) -> Recorder {
        panics::install_hook();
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

    pub(crate) fn cause(&self) -> Cause {
        Cause::current(self.running.get())
    }

    fn is_recording(&self) -> bool {
        self.sessions().any(|session| session.borrow().is_recording())
    }

    /// Makes the event only if something is recording. That may run a local's `Debug`, so no session
    /// is held meanwhile.
    fn record(&self, id: TaskId, action: impl FnOnce() -> Action) {
        if self.is_recording() {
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
