//! A list that is linked through its own nodes, so it never allocates as they come and go.
//!
//! ```text
//! ┌─▶ head ◀─▶ task ◀─▶ task ◀─▶ task ◀─┐
//! └─────────────────────────────────────┘
//! ```
//!
//! It is a ring around a head that is no node. So a node can leave without knowing its list.
//!
//! Invariant, *linked-means-owned*: a list owns each node that it links.

use core::cell::Cell;
use core::marker::PhantomData;
use core::ptr::NonNull;
use std::boxed::Box;

/// The part of a node that a list writes to.
pub(crate) struct Links {
    next: Cell<NonNull<Links>>,
    previous: Cell<NonNull<Links>>,
}

impl Links {
    pub(crate) fn new() -> Self {
        Self { next: Cell::new(NonNull::dangling()), previous: Cell::new(NonNull::dangling()) }
    }
}

/// # Safety
///
/// The links stay valid from `into_links` to `from_links`, and are in one list at a time.
pub(crate) unsafe trait Node {
    fn into_links(self) -> NonNull<Links>;

    /// # Safety
    ///
    /// `links` came from `into_links`, and is turned back only once.
    unsafe fn from_links(links: NonNull<Links>) -> Self;
}

pub(crate) struct List<N> {
    head: NonNull<Links>,
    nodes: PhantomData<N>,
}

impl<N> Default for List<N> {
    fn default() -> Self {
        let head = NonNull::from(Box::leak(Box::new(Links::new())));
        // SAFETY: it was just made.
        unsafe { join(head, head) };
        Self { head, nodes: PhantomData }
    }
}

impl<N: Node> List<N> {
    fn head(&self) -> &Links {
        // SAFETY: it lives as long as the list.
        unsafe { self.head.as_ref() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.head().next.get() == self.head
    }

    pub(crate) fn push_back(&self, node: N) {
        let links = node.into_links();
        // SAFETY: linked-means-owned.
        unsafe {
            join(self.head().previous.get(), links);
            join(links, self.head);
        }
    }

    pub(crate) fn pop_front(&self) -> Option<N> {
        let first = self.head().next.get();
        // SAFETY: in a list that is not empty, the head's neighbours are nodes.
        (first != self.head).then(|| unsafe {
            join(self.head, first.as_ref().next.get());
            N::from_links(first)
        })
    }

    pub(crate) fn pop_back(&self) -> Option<N> {
        // SAFETY: as in `pop_front`.
        (!self.is_empty()).then(|| unsafe { unlink(self.head().previous.get()) })
    }
}

impl<N> Drop for List<N> {
    fn drop(&mut self) {
        // SAFETY: it is the box from `default`, and the executor has emptied the list.
        drop(unsafe { Box::from_raw(self.head.as_ptr()) });
    }
}

/// Takes a node out of whichever list it is in.
///
/// # Safety
///
/// It is in a `List<N>`.
pub(crate) unsafe fn unlink<N: Node>(links: NonNull<Links>) -> N {
    // SAFETY: linked-means-owned, for it and its neighbours.
    unsafe {
        join(links.as_ref().previous.get(), links.as_ref().next.get());
        N::from_links(links)
    }
}

#[inline]
unsafe fn join(first: NonNull<Links>, second: NonNull<Links>) {
    // SAFETY: the caller owns both.
    unsafe {
        first.as_ref().next.set(second);
        second.as_ref().previous.set(first);
    }
}
