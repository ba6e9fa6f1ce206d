//! A line of waiters that any of them can leave in O(1).
//!
//! It is a doubly linked list whose nodes lie in a slab and not in the waiting futures, so a future
//! that is moved or forgotten leaves no dangling pointer. No waker is called, cloned or dropped here.

use core::mem;
use core::task::Waker;

use slab::Slab;

/// An empty line with room for more than this gives its memory back.
const KEPT_ROOM: usize = 64;

/// Names a waiter from `join` until `leave`.
#[derive(Clone, Copy)]
pub(super) struct Place(usize);

pub(super) enum Status {
    /// In the list.
    Waiting(Waker),
    /// Out of the list, with a turn.
    Served,
    /// Out of the list, without one.
    Dismissed,
}

struct Waiter {
    status: Status,
    ahead: Option<Place>,
    behind: Option<Place>,
}

pub(super) struct Line {
    waiters: Slab<Waiter>,
    first: Option<Place>,
    last: Option<Place>,
}

impl Line {
    pub(super) const fn new() -> Self {
        Self { waiters: Slab::new(), first: None, last: None }
    }

    /// Whether nobody waits.
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.first.is_none()
    }

    pub(super) fn join(&mut self, waker: Waker) -> Place {
        let waiter = Waiter { status: Status::Waiting(waker), ahead: self.last, behind: None };
        let place = Place(self.waiters.insert(waiter));
        match self.last.replace(place) {
            Some(ahead) => self.waiters[ahead.0].behind = Some(place),
            None => self.first = Some(place),
        }
        place
    }

    /// Takes the first waiter out of the list, and gives its waker. It keeps its place.
    #[inline]
    pub(super) fn call_next(&mut self, outcome: Status) -> Option<Waker> {
        let first = self.first?;
        self.unlink(first);
        match mem::replace(self.status(first), outcome) {
            Status::Waiting(waker) => Some(waker),
            Status::Served | Status::Dismissed => unreachable!("only those who wait are listed"),
        }
    }

    #[inline]
    pub(super) fn status(&mut self, place: Place) -> &mut Status {
        &mut self.waiters[place.0].status
    }

    /// Frees a place, and says how its wait stood.
    pub(super) fn leave(&mut self, place: Place) -> Status {
        if let Status::Waiting(_) = self.status(place) {
            self.unlink(place);
        }
        let waiter = self.waiters.remove(place.0);
        if self.waiters.is_empty() && self.waiters.capacity() > KEPT_ROOM {
            self.waiters = Slab::new();
        }
        waiter.status
    }

    fn unlink(&mut self, place: Place) {
        let Waiter { ahead, behind, .. } = self.waiters[place.0];
        match ahead {
            Some(ahead) => self.waiters[ahead.0].behind = behind,
            None => self.first = behind,
        }
        match behind {
            Some(behind) => self.waiters[behind.0].ahead = ahead,
            None => self.last = ahead,
        }
    }
}
