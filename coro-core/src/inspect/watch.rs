//! The tree of a task's machines. Each joins it when it is polled, and leaves when it is dropped.
//!
//! Invariant, *readable-means-suspended*: a machine takes its node's lock, and makes its locals
//! unreadable, before it is polled or dropped.

use core::cell::{Cell, RefCell};
use core::marker::PhantomData;
use core::ops::Range;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use core::task::Poll;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, ThreadId};
use std::vec::Vec;

use super::value::{Readable, Snapshot};
use super::{Frame, Joins, MOST_LISTED, TaskId};
use crate::driver::lock;
use crate::{Resumable, ResumePoint};

/// A machine, or the root of a task.
#[derive(Default)]
pub(crate) struct Node {
    state: Mutex<NodeState>,
    /// Apart from `state`, which is locked while a local's `Debug` runs and may drop a handle.
    joins: Mutex<BTreeSet<TaskId>>,
}

#[derive(Default)]
struct NodeState {
    suspension: Option<(ResumePoint, Snapshot, ThreadId)>,
    readable: Readable,
    /// The machines that the current await has polled, be it in the last poll or an earlier one.
    children: Vec<Weak<Node>>,
    /// The await that last polled this machine.
    polled_by: Option<AwaitId>,
    awaiting: AwaitId,
}

#[derive(Clone, Copy, PartialEq)]
struct AwaitId(u64);

impl Default for AwaitId {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

impl Node {
    /// Formats the machines below this node.
    pub(crate) fn frames(&self) -> Vec<Frame> {
        self.children().iter().filter_map(|child| child.frame()).collect()
    }

    pub(crate) fn joins(&self) -> Joins {
        let all = lock(&self.joins);
        let tasks = Vec::from_iter(all.iter().copied().take(MOST_LISTED));
        Joins { more: all.len() - tasks.len(), tasks }
    }

    pub(crate) fn first_point(&self) -> Option<ResumePoint> {
        self.children()
            .iter()
            .find_map(|child| Some(child.state.try_lock().ok()?.suspension.as_ref()?.0))
    }

    fn children(&self) -> Vec<Arc<Node>> {
        let Ok(state) = self.state.try_lock() else { return Vec::new() };
        let is_ours = |child: &Arc<Node>| {
            child.state.try_lock().is_ok_and(|child| child.polled_by == Some(state.awaiting))
        };
        state.children.iter().filter_map(Weak::upgrade).filter(is_ours).collect()
    }

    fn frame(&self) -> Option<Frame> {
        let state = self.state.try_lock().ok()?;
        let (point, Snapshot { locals, awaits }, thread) = state.suspension.as_ref()?;
        let readable =
            if *thread == thread::current().id() { state.readable } else { Readable::None };
        // SAFETY: readable-means-suspended, and we hold the lock.
        let locals = locals.iter().map(|local| unsafe { local.format(readable) }).collect();
        let (point, awaits) = (*point, *awaits);
        drop(state);
        Some(Frame { point, locals, awaits, children: self.frames(), joins: self.joins() })
    }

    fn forget_children(&self) {
        let mut state = lock(&self.state);
        (state.children, state.awaiting) = Default::default();
        lock(&self.joins).clear();
    }
}

/// The poll that is under way.
struct Scope {
    node: Arc<Node>,
    /// The bytes of this machine or task, and of its boxed child. Both are empty unless the scheduler
    /// owns them for certain, so that a machine in there cannot have been leaked.
    owned: RefCell<[Range<usize>; 2]>,
    has_polled_child: Cell<bool>,
    /// Where the first machine in this scope was resumed from.
    resumed: Cell<Option<ResumePoint>>,
}

scoped_tls::scoped_thread_local!(static SCOPE: Scope);

fn with_scope<R>(body: impl FnOnce(&Scope) -> R) -> Option<R> {
    SCOPE.is_set().then(|| SCOPE.with(body))
}

/// Runs one poll of a task whose future is in `bytes`, and says where its first machine resumed.
pub(crate) fn watch_task<R>(
    node: Arc<Node>,
    bytes: Range<usize>,
    poll: impl FnOnce() -> R,
) -> (R, Option<ResumePoint>) {
    let (has_polled_child, resumed) = Default::default();
    let scope = Scope { node, owned: RefCell::new([bytes, 0..0]), has_polled_child, resumed };
    (SCOPE.set(&scope, poll), scope.resumed.get())
}

fn bytes_of<T: ?Sized>(value: &T) -> Range<usize> {
    let start = core::ptr::from_ref(value).addr();
    start..start + size_of_val(value)
}

/// A machine's hold on its node. It has a destructor, so what `Locals` borrow outlives it.
pub(crate) struct Watched<Locals>(Option<Arc<Node>>, PhantomData<fn() -> Locals>);

impl<Locals> Watched<Locals> {
    pub(crate) fn new() -> Self {
        Self(None, PhantomData)
    }

    /// Comes before the locals change.
    pub(crate) fn hide(&self) {
        self.0.iter().for_each(|node| lock(&node.state).readable = Readable::None);
    }

    /// Runs one `step` of a machine, whose field `watched` finds.
    pub(crate) fn around<M: Resumable, T>(
        machine: &mut M,
        watched: impl Fn(&mut M) -> &mut Self,
        step: impl FnOnce(&mut M) -> Poll<T>,
    ) -> Poll<T> {
        let (bytes, from) = (bytes_of(machine), machine.resume_point());
        let this = watched(machine);
        this.hide();
        let joined = with_scope(|parent| {
            parent.resumed.update(|first| first.or(Some(from)));
            let node = this.0.get_or_insert_default();
            let mut siblings = lock(&parent.node.state);
            if lock(&node.state).polled_by.replace(siblings.awaiting) != Some(siblings.awaiting) {
                if siblings.children.len() == siblings.children.capacity() {
                    siblings.children.retain(|sibling| sibling.strong_count() > 0);
                    let count = siblings.children.len();
                    siblings.children.reserve(count);
                }
                siblings.children.push(Arc::downgrade(node));
            }
            let is_owned = parent.owned.borrow().iter().any(|owned| owned.contains(&bytes.start));
            (Arc::clone(node), if is_owned { bytes } else { 0..0 })
        });
        let Some((node, owned)) = joined else { return step(machine) };
        let (poll, _) = watch_task(node, owned, || step(machine));
        watched(machine).0.take_if(|_| poll.is_ready());
        poll
    }
}

impl<Locals> Drop for Watched<Locals> {
    fn drop(&mut self) {
        self.hide();
    }
}

/// Held by a pending `JoinHandle`. It lists the handle's task in the node that polled the handle.
pub(crate) struct Joining(Weak<Node>, TaskId);

impl Joining {
    pub(crate) fn new(task: TaskId) -> Option<Self> {
        with_scope(|scope| {
            lock(&scope.node.joins).insert(task);
            Self(Arc::downgrade(&scope.node), task)
        })
    }
}

impl Drop for Joining {
    fn drop(&mut self) {
        if let Some(node) = self.0.upgrade() {
            lock(&node.joins).remove(&self.1);
        }
    }
}

/// Comes before a machine polls its child. After the first time in a poll, that is a new child.
pub fn next_child() {
    with_scope(|scope| {
        scope.owned.borrow_mut()[1] = 0..0;
        if scope.has_polled_child.replace(true) {
            scope.node.forget_children();
        }
    });
}

/// The child that is about to be polled holds `future` in a box.
pub(crate) fn owns<F: ?Sized>(future: &F) {
    with_scope(|scope| {
        let [own, boxed] = &mut *scope.owned.borrow_mut();
        *boxed = if Range::is_empty(own) { 0..0 } else { bytes_of(future) };
    });
}

/// Ends a machine's poll that is `Pending`.
pub fn suspend(point: ResumePoint, describe: impl FnOnce(&mut Snapshot)) {
    with_scope(|scope| {
        let mut snapshot = Snapshot::default();
        describe(&mut snapshot);
        if snapshot.awaits.is_none() {
            scope.node.forget_children();
        }
        let mut state = lock(&scope.node.state);
        state.suspension = Some((point, snapshot, thread::current().id()));
        state.readable = match scope.owned.borrow()[0].is_empty() {
            true => Readable::ThoseThatBorrowNothing,
            false => Readable::All,
        };
    });
}
