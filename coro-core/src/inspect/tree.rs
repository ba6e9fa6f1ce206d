//! What is kept of a task between its polls: a tree of its machines, and what each of them waits for.
//!
//! It holds only copies. So it stays safe to read when a machine has moved, leaked or is running.

use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::collections::{BTreeMap, BTreeSet};
use std::string::String;
use std::sync::{Arc, Mutex};
use std::vec::Vec;

use super::visitor::Description;
use super::walk::Values;
use super::{Branch, BranchId, Branches, Frame, Joins, MOST_LISTED, TaskId};
use crate::ResumePoint;
use crate::driver::lock;

/// A number that nothing else in the process has.
pub(super) fn next_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

/// Sorts machines by their first poll.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NodeId(u64);

/// A machine, or the root of a task.
pub(super) struct Node {
    pub(super) id: NodeId,
    suspension: Mutex<Option<Description>>,
    /// The machines that the current await has polled, be it in the last poll or an earlier one.
    pub(super) children: Mutex<BTreeMap<NodeId, Child>>,
    pub(super) waits: Arc<Waits>,
}

#[derive(Clone)]
pub(super) struct Child {
    pub(super) node: Arc<Node>,
    /// The branch that polled it.
    pub(super) branch: Option<BranchId>,
}

impl Default for Node {
    fn default() -> Self {
        let (suspension, children, waits) = Default::default();
        Self { id: NodeId(next_number()), suspension, children, waits }
    }
}

impl Node {
    pub(super) fn end_await(&self) {
        lock(&self.children).clear();
        lock(&self.waits.joins).clear();
        lock(&self.waits.branches).clear();
    }

    pub(super) fn suspend(&self, description: Description) {
        if description.awaits.is_none() {
            self.end_await();
        }
        *lock(&self.suspension) = Some(description);
    }

    /// The machines below this node. One that is not among `values` shows what it copied.
    pub(super) fn frames(&self, values: &mut Values) -> Vec<Frame> {
        let children = Vec::from_iter(lock(&self.children).values().cloned());
        children.iter().filter_map(|child| child.frame(values)).collect()
    }

    pub(super) fn first_point(&self) -> Option<ResumePoint> {
        let point = |child: &Child| Some(lock(&child.node.suspension).as_ref()?.point);
        lock(&self.children).values().find_map(point)
    }
}

impl Child {
    fn frame(&self, values: &mut Values) -> Option<Frame> {
        let Self { node, branch } = self;
        let Description { point, locals, awaits } = lock(&node.suspension).clone()?;
        Some(Frame {
            point,
            locals: values.remove(&node.id).unwrap_or(locals),
            awaits,
            children: node.frames(values),
            joins: node.waits.joins(),
            branches: node.waits.branches(),
            branch: *branch,
        })
    }
}

/// What an await or a branch waits for, other than machines.
#[derive(Default)]
pub(super) struct Waits {
    pub(super) joins: Mutex<BTreeSet<TaskId>>,
    pub(super) branches: Mutex<BTreeMap<BranchKey, Arc<BranchNode>>>,
}

/// Sorts branches as they are written.
pub(super) type BranchKey = (usize, BranchId);

pub(super) struct BranchNode {
    pub(super) id: BranchId,
    pub(super) combinator: &'static str,
    pub(super) source: Option<String>,
    pub(super) awaits: &'static str,
    pub(super) waits: Arc<Waits>,
}

impl Waits {
    pub(super) fn joins(&self) -> Joins {
        let all = lock(&self.joins);
        let tasks = Vec::from_iter(all.iter().copied().take(MOST_LISTED));
        Joins { more: all.len() - tasks.len(), tasks }
    }

    pub(super) fn branches(&self) -> Option<Branches> {
        let all = lock(&self.branches);
        let listed = Vec::from_iter(all.values().take(MOST_LISTED).cloned());
        let more = all.len() - listed.len();
        drop(all);
        let branch = |node: &Arc<BranchNode>| Branch {
            id: node.id,
            source: node.source.clone(),
            awaits: node.awaits,
            joins: node.waits.joins(),
            branches: node.waits.branches(),
        };
        let combinator = listed.first()?.combinator;
        Some(Branches { combinator, listed: listed.iter().map(branch).collect(), more })
    }
}
