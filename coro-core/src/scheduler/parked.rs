//! The tasks that wait for a wake.
//!
//! Running them needs no list, since wakers point at them. It is there so that the scheduler can
//! find every task. A wake takes a task out of the middle, so links go both ways; the forward one
//! is the ready list's, which a parked task is not using.
//!
//! Invariant, *linked-means-owned*: the list owns the [`Task`] of every header that it links.

use core::cell::Cell;
use core::ptr::NonNull;

use super::task::{Header, Task};
use crate::ready::{Link, Node};

#[derive(Default)]
pub(super) struct ParkedList {
    newest: Cell<Option<NonNull<Link>>>,
}

impl ParkedList {
    #[inline]
    pub(super) fn push(&self, task: Task) {
        let next = self.newest.get();
        task.header().previous.set(None);
        task.header().link.next.set(next);
        let link = task.into_link();
        self.newest.set(Some(link));
        if let Some(next) = next {
            self.header(next).previous.set(Some(link));
        }
    }

    pub(super) fn pop(&self) -> Option<Task> {
        // SAFETY: the newest link is in this list.
        self.newest.get().map(|link| unsafe { self.remove(link) })
    }

    /// # Safety
    ///
    /// `link` is in this list.
    #[inline]
    pub(super) unsafe fn remove(&self, link: NonNull<Link>) -> Task {
        let header = self.header(link);
        let (previous, next) = (header.previous.get(), header.link.next.get());
        match previous {
            Some(previous) => self.header(previous).link.next.set(next),
            None => self.newest.set(next),
        }
        if let Some(next) = next {
            self.header(next).previous.set(previous);
        }
        // SAFETY: `push` made the link, and it has just left the list.
        unsafe { Task::from_link(link) }
    }

    /// The first link, from which `next` leads to the rest.
    #[cfg(feature = "inspect")]
    pub(super) fn first(&self) -> Option<NonNull<Link>> {
        self.newest.get()
    }

    /// Only for links of this list.
    #[inline]
    fn header(&self, link: NonNull<Link>) -> &Header {
        // SAFETY: linked-means-owned, and a header starts with its link.
        unsafe { link.cast().as_ref() }
    }
}
