//! The ready list: first in, first out, and linked through the tasks themselves.
//!
//! ```text
//! head ─▶ task ─▶ task ─▶ task ─▶ None
//! tail ────────────────────┘
//! ```
//!
//! Invariant, *linked-means-owned*: the list owns every node that it links, from `push` to `pop`.

use core::cell::Cell;
use core::marker::PhantomData;
use core::ptr::NonNull;

/// The part of a node that a list writes to.
#[derive(Default)]
pub(crate) struct Link {
    pub(crate) next: Cell<Option<NonNull<Link>>>,
}

/// The sole right to put something in a list, which is why a task is queued at most once.
///
/// # Safety
///
/// The link must stay valid, and be changed by no one else, from `into_link` to `from_link`.
pub(crate) unsafe trait Node {
    fn into_link(self) -> NonNull<Link>;

    /// # Safety
    ///
    /// `link` came from `into_link`, and is turned back only once.
    unsafe fn from_link(link: NonNull<Link>) -> Self;
}

pub(crate) struct ReadyList<N> {
    head: Cell<Option<NonNull<Link>>>,
    tail: Cell<Option<NonNull<Link>>>,
    nodes: PhantomData<Cell<N>>,
}

impl<N: Node> ReadyList<N> {
    pub(crate) const fn new() -> Self {
        Self { head: Cell::new(None), tail: Cell::new(None), nodes: PhantomData }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.head.get().is_none()
    }

    pub(crate) fn push(&self, node: N) {
        let link = node.into_link();
        // SAFETY: linked-means-owned.
        unsafe { link.as_ref() }.next.set(None);
        match self.tail.replace(Some(link)) {
            // SAFETY: linked-means-owned.
            Some(last) => unsafe { last.as_ref() }.next.set(Some(link)),
            None => self.head.set(Some(link)),
        }
    }

    pub(crate) fn pop(&self) -> Option<N> {
        let link = self.head.get()?;
        // SAFETY: linked-means-owned.
        self.head.set(unsafe { link.as_ref() }.next.get());
        if self.is_empty() {
            self.tail.set(None);
        }
        // SAFETY: `push` made the link, and it has just left the list.
        Some(unsafe { N::from_link(link) })
    }
}
