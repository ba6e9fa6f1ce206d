//! Builds a task's tree as it is polled. A machine joins it then, and leaves when it ends or drops.

use alloc::boxed::Box;
use core::cell::Cell;
use core::task::Poll;
use std::rc::Rc;
use std::sync::{Arc, Weak};
use std::vec::Vec;

use super::TaskId;
use super::branch::{CombinatorCall, WokenBranch};
use super::tree::{BranchNode, Child, Node, Waits};
use super::visitor::Visitor;
use super::walk::Walk;
use crate::driver::lock;
use crate::{Resumable, ResumePoint};

/// The poll that is under way: that of a task, of a machine, or of a branch in either.
pub(super) struct Scope {
    pub(super) task: Rc<TaskPoll>,
    pub(super) node: Arc<Node>,
    pub(super) branch: Option<Arc<BranchNode>>,
    /// The combinator that is awaited here, as it was written.
    pub(super) call: Cell<Option<&'static CombinatorCall>>,
    has_polled_child: Cell<bool>,
}

/// One poll of a task.
pub(super) struct TaskPoll {
    /// Where its first machine was resumed from.
    pub(super) resumed: Cell<Option<ResumePoint>>,
    /// Set while the task is being recorded.
    pub(super) woken_branch: Option<Arc<WokenBranch>>,
}

scoped_tls::scoped_thread_local!(static SCOPE: Scope);

impl Scope {
    pub(super) fn new(task: &Rc<TaskPoll>, node: &Arc<Node>) -> Self {
        let (branch, call, has_polled_child) = Default::default();
        Self { task: Rc::clone(task), node: Arc::clone(node), branch, call, has_polled_child }
    }

    pub(super) fn enter<R>(&self, poll: impl FnOnce() -> R) -> R {
        SCOPE.set(self, poll)
    }

    /// `None` outside a task.
    pub(super) fn with<R>(body: impl FnOnce(&Self) -> R) -> Option<R> {
        SCOPE.is_set().then(|| SCOPE.with(body))
    }
}

/// A machine of either form.
pub(crate) trait Described: Resumable + Sized {
    fn watched(&mut self) -> &mut Watched;

    /// Shows `visitor` the locals and the child of its state, if it is suspended.
    fn describe(&self, visitor: &mut Visitor<'_, '_>);

    /// Runs one `step`, and copies what can be copied if that suspends.
    fn step_watched<T>(&mut self, step: impl FnOnce(&mut Self) -> Poll<T>) -> Poll<T> {
        let from = self.resume_point();
        let scope = Scope::with(|parent| {
            parent.task.resumed.update(|first| first.or(Some(from)));
            Scope::new(&parent.task, self.watched().join(parent))
        });
        let Some(scope) = scope else {
            self.watched().0 = None;
            return step(self);
        };
        let poll = scope.enter(|| step(self));
        if poll.is_ready() {
            self.watched().0 = None;
        } else {
            let mut visitor = Visitor::new(self.resume_point(), None);
            self.describe(&mut visitor);
            scope.node.suspend(visitor.description);
        }
        poll
    }
}

/// A machine's hold on its node. It is one word, so that a small machine still fits its `Protothread`.
#[derive(Default)]
pub(crate) struct Watched(Option<Box<Listed>>);

/// Keeps a machine among the children of the node that last polled it.
struct Listed {
    node: Arc<Node>,
    parent: Weak<Node>,
}

impl Drop for Listed {
    fn drop(&mut self) {
        if let Some(parent) = self.parent.upgrade() {
            lock(&parent.children).remove(&self.node.id);
        }
    }
}

impl Watched {
    fn join(&mut self, parent: &Scope) -> &Arc<Node> {
        let node = self.0.take().map(|old| Arc::clone(&old.node)).unwrap_or_default();
        let branch = parent.branch.as_ref().map(|branch| branch.id);
        lock(&parent.node.children).insert(node.id, Child { node: Arc::clone(&node), branch });
        &self.0.insert(Box::new(Listed { node, parent: Arc::downgrade(&parent.node) })).node
    }

    /// Formats the locals of `machine`, whose field this is, and goes on into its child.
    pub(crate) fn walk(&self, machine: &impl Described, walk: &mut Walk<'_>) {
        let Some(Listed { node, .. }) = self.0.as_deref() else { return };
        let mut visitor = Visitor::new(machine.resume_point(), Some(walk));
        machine.describe(&mut visitor);
        let locals = visitor.description.locals;
        walk.values.insert(node.id, locals);
    }
}

/// Comes before a machine polls its child. After the first time in a poll, that is a new child.
pub fn next_child(call: Option<&'static CombinatorCall>) {
    Scope::with(|scope| {
        scope.call.set(call);
        if scope.has_polled_child.replace(true) {
            scope.node.end_await();
        }
    });
}

/// Held by a pending `JoinHandle`. It lists the handle's task in the await and the branch that polled it.
pub(crate) struct Joining {
    task: TaskId,
    listed_in: Vec<Weak<Waits>>,
}

impl Joining {
    pub(crate) fn new(task: TaskId) -> Option<Self> {
        Scope::with(|scope| {
            let all = scope.branch.iter().map(|branch| &branch.waits).chain([&scope.node.waits]);
            let listed_in = all.map(|waits| {
                lock(&waits.joins).insert(task);
                Arc::downgrade(waits)
            });
            Self { task, listed_in: listed_in.collect() }
        })
    }
}

impl Drop for Joining {
    fn drop(&mut self) {
        for waits in self.listed_in.iter().filter_map(Weak::upgrade) {
            lock(&waits.joins).remove(&self.task);
        }
    }
}
