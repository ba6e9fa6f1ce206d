//! One of the futures that a `select!`, a `join!` or the like waits for: its name, and its wakes.

use core::task::{Context, Poll, Waker};
use std::format;
use std::string::{String, ToString};
use std::sync::{Arc, Mutex, Weak};
use std::task::Wake;

use super::BranchId;
use super::tree::{BranchKey, BranchNode, Waits, next_number};
use super::watch::Scope;
use crate::driver::lock;
use crate::future::watch::{Label, Written};

/// An awaited call such as `timeout(limit, socket.read(buf))`. Unlike a macro, the function cannot see
/// its own arguments' text, so the machine passes that on.
pub struct CombinatorCall {
    /// As in the branches' labels.
    pub combinator: &'static str,
    /// In their order.
    pub arguments: &'static [WrittenArgument],
}

/// An argument of a [`CombinatorCall`].
pub struct WrittenArgument {
    /// As in the source.
    pub text: &'static str,
    /// Set if it is such a call too.
    pub call: Option<&'static CombinatorCall>,
}

/// Kept beside a branch's future.
pub(crate) struct WatchedBranch {
    label: Label,
    listed: Option<Listed>,
    waker: Option<Arc<BranchWaker>>,
}

/// Keeps a branch in the list of the await, or of the outer branch, that polled it.
struct Listed {
    node: Arc<BranchNode>,
    key: BranchKey,
    list: Weak<Waits>,
}

impl Drop for Listed {
    fn drop(&mut self) {
        if let Some(list) = self.list.upgrade() {
            lock(&list.branches).remove(&self.key);
        }
    }
}

impl WatchedBranch {
    pub(crate) fn new(label: Label) -> Self {
        Self { label, listed: None, waker: None }
    }

    /// Runs one `poll` of the branch. Branches are listed from the lowest `position`.
    pub(crate) fn poll<T>(
        &mut self,
        position: usize,
        cx: &mut Context<'_>,
        poll: impl FnOnce(&mut Context<'_>) -> Poll<T>,
    ) -> Poll<T> {
        let Some(scope) = Scope::with(|parent| self.join(parent, position)) else {
            return poll(cx);
        };
        let poll = match self.waker(&scope, cx.waker()) {
            Some(waker) => scope.enter(|| poll(&mut Context::from_waker(&waker))),
            None => scope.enter(|| poll(cx)),
        };
        if poll.is_ready() {
            (self.listed, self.waker) = (None, None);
        }
        poll
    }

    /// Lists the branch in `parent`, and gives the scope of its own poll.
    fn join(&mut self, parent: &Scope, position: usize) -> Scope {
        let Label { combinator, written, awaits } = self.label;
        let call = parent.call.get().filter(|call| call.combinator == combinator);
        let argument = |index: usize| call.and_then(|call| call.arguments.get(index));
        let node = self.listed.take().map(|old| Arc::clone(&old.node)).unwrap_or_else(|| {
            let source = match (written, argument(0)) {
                (Written::Text(text), _) => Some(text.to_string()),
                (Written::Argument(index), _) => argument(index).map(|it| it.text.to_string()),
                (Written::Item(index), Some(all)) => Some(format!("item {index} of {}", all.text)),
                (Written::Item(index), None) => Some(format!("item {index}")),
            };
            let (id, waits) = (BranchId(next_number()), Arc::default());
            Arc::new(BranchNode { id, combinator, source, awaits, waits })
        });
        let list = parent.branch.as_ref().map_or(&parent.node.waits, |outer| &outer.waits);
        let key = (position, node.id);
        lock(&list.branches).insert(key, Arc::clone(&node));
        self.listed = Some(Listed { node: Arc::clone(&node), key, list: Arc::downgrade(list) });

        let mut scope = Scope::new(&parent.task, &parent.node);
        scope.branch = Some(node);
        if let Written::Argument(index) = written {
            scope.call.set(argument(index).and_then(|argument| argument.call));
        }
        scope
    }

    /// While the task is recorded, a waker that tells which branch it was given to.
    fn waker(&mut self, scope: &Scope, inner: &Waker) -> Option<Waker> {
        let (woken, branch) = (scope.task.woken_branch.as_ref()?, scope.branch.as_ref()?);
        self.waker.take_if(|kept| !kept.inner.will_wake(inner));
        let waker = self.waker.get_or_insert_with(|| {
            let name =
                BranchName { id: branch.id, source: branch.source.clone(), awaits: branch.awaits };
            Arc::new(BranchWaker { name, woken: Arc::clone(woken), inner: inner.clone() })
        });
        Some(Arc::clone(waker).into())
    }
}

/// What a `wake` says of its branch.
#[derive(Clone, Debug)]
pub(crate) struct BranchName {
    pub(super) id: BranchId,
    pub(super) source: Option<String>,
    pub(super) awaits: &'static str,
}

/// The first branch of a task that was woken since the task's poll began.
pub(super) type WokenBranch = Mutex<Option<BranchName>>;

struct BranchWaker {
    name: BranchName,
    woken: Arc<WokenBranch>,
    inner: Waker,
}

impl Wake for BranchWaker {
    fn wake(self: Arc<Self>) {
        // `inner` may be that of an outer branch, which then finds the place taken.
        lock(&self.woken).get_or_insert_with(|| self.name.clone());
        self.inner.wake_by_ref();
    }
}
