//! A bounded queue of waiting futures, served by priority and then by arrival.

use core::cell::Cell;
use core::marker::PhantomPinned;
use core::task::Waker;
use core::{mem, ptr};

use heapless::Vec;

use super::TooManyWaiters;

/// The part of a future that names it in a queue. The future removes itself when it is dropped.
#[derive(Default)]
pub(super) struct WaiterKey {
    pub(super) was_polled: Cell<bool>,
    _pinned: PhantomPinned,
}

impl WaiterKey {
    /// Its address, which is its own from pinning until it is dropped.
    pub(super) fn id(&self) -> usize {
        ptr::from_ref(self).addr()
    }
}

pub(super) struct Waiter<Priority> {
    pub(super) id: usize,
    /// The lowest is served first.
    pub(super) priority: Priority,
    pub(super) waker: Waker,
}

pub(super) struct WaitQueue<Priority, const CAPACITY: usize>(Vec<Waiter<Priority>, CAPACITY>);

impl<Priority: Copy + Ord, const CAPACITY: usize> WaitQueue<Priority, CAPACITY> {
    pub(super) const fn new() -> Self {
        Self(Vec::new())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn front(&self) -> Option<&Waiter<Priority>> {
        self.0.first()
    }

    /// Adds a waiter, or gives one that is there its new waker.
    pub(super) fn register(&mut self, new: Waiter<Priority>) -> Result<(), TooManyWaiters> {
        if let Some(waiter) = self.0.iter_mut().find(|waiter| waiter.id == new.id) {
            waiter.waker = new.waker;
            return Ok(());
        }
        self.0.push(new).map_err(|_| TooManyWaiters)?;
        if let [rest @ .., last] = &mut self.0[..] {
            let priority = last.priority;
            for later in rest.iter_mut().filter(|waiter| waiter.priority > priority) {
                swap(later, last);
            }
        }
        Ok(())
    }

    /// Returns the waker, so that it can be called or dropped outside the lock.
    pub(super) fn remove(&mut self, id: usize) -> Option<Waker> {
        let mut rest = self.0.iter_mut();
        let mut removed = rest.find(|waiter| waiter.id == id)?;
        for next in rest {
            swap(removed, next);
            removed = next;
        }
        self.0.pop().map(|waiter| waiter.waker)
    }
}

/// `Vec::insert` and `remove` would link `memmove`, which takes more flash than the scheduler.
#[inline(never)]
fn swap<T>(a: &mut T, b: &mut T) {
    mem::swap(a, b);
}
