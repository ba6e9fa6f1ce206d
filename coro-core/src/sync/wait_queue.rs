//! A queue of waiters that any of them can leave in O(1).
//!
//! It is a doubly linked list whose nodes lie in a slab and not in the waiting futures, so a future
//! that is moved or forgotten leaves no dangling pointer. No waker is called, cloned or dropped here.

use core::task::Waker;

use slab::Slab;

/// An empty queue with a larger capacity gives its memory back.
const KEPT_CAPACITY: usize = 64;

/// Names a waiter from `push_back` until `remove`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct WaiterKey(usize);

#[derive(Debug)]
pub(super) struct Waiter {
    /// The permits that it still lacks.
    pub(super) needed: usize,
    pub(super) waker: Option<Waker>,
    prev: Option<WaiterKey>,
    next: Option<WaiterKey>,
}

#[derive(Debug)]
pub(super) struct WaitQueue {
    waiters: Slab<Waiter>,
    head: Option<WaiterKey>,
    tail: Option<WaiterKey>,
}

impl WaitQueue {
    pub(super) const fn new() -> Self {
        Self { waiters: Slab::new(), head: None, tail: None }
    }

    #[inline]
    pub(super) fn head(&self) -> Option<WaiterKey> {
        self.head
    }

    #[inline]
    pub(super) fn get(&mut self, key: WaiterKey) -> &mut Waiter {
        &mut self.waiters[key.0]
    }

    #[inline]
    pub(super) fn is_linked(&self, key: WaiterKey) -> bool {
        self.head == Some(key) || self.waiters[key.0].prev.is_some()
    }

    #[inline]
    pub(super) fn push_back(&mut self, needed: usize) -> WaiterKey {
        let waiter = Waiter { needed, waker: None, prev: self.tail, next: None };
        let key = WaiterKey(self.waiters.insert(waiter));
        match self.tail.replace(key) {
            Some(prev) => self.get(prev).next = Some(key),
            None => self.head = Some(key),
        }
        key
    }

    /// Takes a linked waiter out of the list, and gives its waker. Its key stays valid.
    #[inline]
    pub(super) fn unlink(&mut self, key: WaiterKey) -> Option<Waker> {
        let waiter = self.get(key);
        let (prev, next, waker) = (waiter.prev.take(), waiter.next.take(), waiter.waker.take());
        match prev {
            Some(prev) => self.get(prev).next = next,
            None => self.head = next,
        }
        match next {
            Some(next) => self.get(next).prev = prev,
            None => self.tail = prev,
        }
        waker
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, key: WaiterKey) -> Waiter {
        let waker = if self.is_linked(key) { self.unlink(key) } else { None };
        let waiter = self.waiters.remove(key.0);
        if self.waiters.is_empty() && self.waiters.capacity() > KEPT_CAPACITY {
            self.waiters = Slab::new();
        }
        Waiter { waker, ..waiter }
    }
}
