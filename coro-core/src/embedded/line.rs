//! A bounded line of waiting futures, in order of a key and then of arrival.

use core::task::Waker;
use core::{mem, ptr};

use heapless::Vec;

use super::TooManyWaiters;

/// Names a waiting future by its address, which is its own from pinning until it is dropped.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct WaiterId(usize);

impl WaiterId {
    /// `F` is not `Unpin`, and leaves its line when it is dropped.
    pub(super) fn of<F>(future: &F) -> Self {
        Self(ptr::from_ref(future).addr())
    }
}

pub(super) struct Waiter<Key> {
    pub(super) key: Key,
    pub(super) id: WaiterId,
    pub(super) waker: Waker,
}

/// The front of the line is the end of the vector, where leaving costs least.
///
/// Waiters move by swaps: `Vec::insert` and `remove` would link `memmove`, which takes more flash
/// than the scheduler.
pub(super) struct Line<Key, const CAPACITY: usize>(Vec<Waiter<Key>, CAPACITY>);

impl<Key: Copy + Ord, const CAPACITY: usize> Line<Key, CAPACITY> {
    pub(super) const fn new() -> Self {
        Self(Vec::new())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn front(&self) -> Option<&Waiter<Key>> {
        self.0.last()
    }

    pub(super) fn pop_front_if(&mut self, due: impl FnOnce(Key) -> bool) -> Option<Waiter<Key>> {
        if due(self.front()?.key) { self.0.pop() } else { None }
    }

    /// Joins the line, or keeps its place there with the new waker.
    pub(super) fn join(
        &mut self,
        id: WaiterId,
        key: Key,
        waker: &Waker,
    ) -> Result<(), TooManyWaiters> {
        let mut carried = Waiter { key, id, waker: waker.clone() };
        if let Some(waiter) = self.0.iter_mut().find(|waiter| waiter.id == id) {
            waiter.waker = carried.waker;
            return Ok(());
        }
        if self.0.is_full() {
            return Err(TooManyWaiters);
        }
        // Each waiter who is to go sooner moves up one place.
        for waiter in self.0.iter_mut().filter(|waiter| waiter.key <= key) {
            mem::swap(waiter, &mut carried);
        }
        self.0.push(carried).map_err(|_| TooManyWaiters)
    }

    /// Returns the waiter, so that its waker can be dropped outside the lock.
    pub(super) fn leave(&mut self, id: WaiterId) -> Option<Waiter<Key>> {
        let mut rest = self.0.iter_mut();
        let mut place = rest.find(|waiter| waiter.id == id)?;
        for next in rest {
            mem::swap(place, next);
            place = next;
        }
        self.0.pop()
    }
}
