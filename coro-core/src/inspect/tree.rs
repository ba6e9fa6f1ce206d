//! What is kept of a task between its polls: a tree of its machines, and what each of them waits for.
//!
//! It holds only copies. So it stays safe to read when a machine has moved, leaked or is running.

use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::collections::{BTreeMap, BTreeSet};
use std::string::String;
use std::sync::{Arc, Mutex, Weak};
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

/// The address of a node, which tells it from the others that are alive.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NodeId(usize);

/// A machine, or the root of a task.
#[derive(Default)]
pub(super) struct Node {
    state: Mutex<NodeState>,
    pub(super) waits: Arc<Waits>,
}

#[derive(Default)]
struct NodeState {
    suspension: Option<Description>,
    /// The machines that the current await has polled, be it in the last poll or an earlier one.
    children: Vec<Weak<Node>>,
    awaiting: AwaitId,
    /// The await that last polled this machine, and through which branch.
    polled_by: Option<AwaitId>,
    branch: Option<BranchId>,
}

#[derive(Clone, Copy, PartialEq)]
struct AwaitId(u64);

impl Default for AwaitId {
    fn default() -> Self {
        Self(next_number())
    }
}

impl Node {
    pub(super) fn id(&self) -> NodeId {
        NodeId(core::ptr::from_ref(self).addr())
    }

    /// Notes that the current await is polling `child`.
    pub(super) fn adopt(&self, child: &Arc<Self>, branch: Option<BranchId>) {
        let (mut state, mut child_state) = (lock(&self.state), lock(&child.state));
        child_state.branch = branch;
        if child_state.polled_by.replace(state.awaiting) == Some(state.awaiting) {
            return;
        }
        if state.children.len() == state.children.capacity() {
            state.children.retain(|sibling| sibling.strong_count() > 0);
            let count = state.children.len();
            state.children.reserve(count);
        }
        state.children.push(Arc::downgrade(child));
    }

    pub(super) fn end_await(&self) {
        let mut state = lock(&self.state);
        (state.children, state.awaiting) = Default::default();
        lock(&self.waits.joins).clear();
        lock(&self.waits.branches).clear();
    }

    pub(super) fn suspend(&self, description: Description) {
        if description.awaits.is_none() {
            self.end_await();
        }
        lock(&self.state).suspension = Some(description);
    }

    /// The machines below this node. One that is not among `values` shows what it copied.
    pub(super) fn frames(&self, values: &mut Values) -> Vec<Frame> {
        self.children().iter().filter_map(|child| child.frame(values)).collect()
    }

    pub(super) fn first_point(&self) -> Option<ResumePoint> {
        self.children().iter().find_map(|child| Some(lock(&child.state).suspension.as_ref()?.point))
    }

    fn children(&self) -> Vec<Arc<Self>> {
        let state = lock(&self.state);
        let (all, awaiting) = (state.children.clone(), state.awaiting);
        drop(state);
        let is_ours = |child: &Arc<Self>| lock(&child.state).polled_by == Some(awaiting);
        all.iter().filter_map(Weak::upgrade).filter(is_ours).collect()
    }

    fn frame(&self, values: &mut Values) -> Option<Frame> {
        let state = lock(&self.state);
        let description = state.suspension.as_ref()?;
        let locals = values.remove(&self.id()).unwrap_or_else(|| description.locals());
        let (point, awaits, branch) = (description.point, description.awaits, state.branch);
        drop(state);
        let (joins, branches) = (self.waits.joins(), self.waits.branches());
        Some(Frame {
            point,
            locals,
            awaits,
            children: self.frames(values),
            joins,
            branches,
            branch,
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
pub(super) type BranchKey = (isize, BranchId);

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
