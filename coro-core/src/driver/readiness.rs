//! Where a reactor and the users of one socket meet: whether to try, and whom to wake.
//!
//! The system reports each change once. So readiness is remembered from the event until an
//! operation finds that it has run out, and an event that comes during that operation is kept.
//!
//! No waker is called, cloned or dropped under the lock, since each of those may come back here.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{AcqRel, Acquire};
use core::task::Waker;
use std::sync::Mutex;
use std::vec::Vec;

use mio::event::Event;
use slab::Slab;

use super::lock;

/// An empty slab with room for more than this gives its memory back.
const KEPT_ROOM: usize = 64;

const READABLE: usize = 1;
const WRITABLE: usize = 2;
/// An event told of the stream's end, an error or urgent data. A read stops short of each.
const OBSTRUCTED: usize = 4;
/// The other bits count events.
const ONE_EVENT: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Direction {
    Read,
    Write,
}

impl Direction {
    fn bit(self) -> usize {
        match self {
            Self::Read => READABLE,
            Self::Write => WRITABLE,
        }
    }
}

/// What was known before an operation was tried.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    direction: Direction,
    state: usize,
}

impl Sighting {
    /// Whether something may be left after a short read, with no event to come for it.
    pub(crate) fn is_obstructed(self) -> bool {
        self.state & OBSTRUCTED != 0
    }
}

/// Where a waiter leaves its waker.
#[derive(Clone, Copy)]
pub(crate) enum Seat {
    /// For the holder of a `&mut`, who has no rival. It need not be taken or given up.
    Sole,
    Shared(usize),
}

#[derive(Default)]
struct Seats {
    sole: Option<Waker>,
    shared: Slab<Option<Waker>>,
}

impl Seats {
    fn take_wakers(&mut self, due: &mut Vec<Waker>) {
        due.extend(self.sole.take());
        due.extend(self.shared.iter_mut().filter_map(|(_, waker)| waker.take()));
    }
}

pub(crate) struct Readiness {
    state: AtomicUsize,
    /// By direction.
    seats: Mutex<[Seats; 2]>,
}

impl Readiness {
    /// Not ready until an event says so.
    pub(crate) fn unknown() -> Self {
        Self { state: AtomicUsize::new(0), seats: Mutex::default() }
    }

    /// Ready until an operation finds otherwise.
    pub(crate) fn presumed() -> Self {
        Self { state: AtomicUsize::new(READABLE | WRITABLE), seats: Mutex::default() }
    }

    /// `Some` if an operation is worth trying.
    #[inline]
    pub(crate) fn sight(&self, direction: Direction) -> Option<Sighting> {
        let state = self.state.load(Acquire);
        (state & direction.bit() != 0).then_some(Sighting { direction, state })
    }

    /// Forgets the readiness that was seen, unless an event has come since.
    #[inline]
    pub(crate) fn clear(&self, seen: Sighting) {
        _ = self.state.fetch_update(AcqRel, Acquire, |state| {
            (state / ONE_EVENT == seen.state / ONE_EVENT).then_some(state & !seen.direction.bit())
        });
    }

    pub(crate) fn take_seat(&self, direction: Direction) -> Seat {
        Seat::Shared(lock(&self.seats)[direction as usize].shared.insert(None))
    }

    pub(crate) fn give_up_seat(&self, direction: Direction, seat: Seat) {
        let Seat::Shared(number) = seat else { return };
        let _waker = vacate(&mut lock(&self.seats)[direction as usize].shared, number);
    }

    /// Has the next event call `waker`. Look again afterwards: one may have come just before.
    pub(crate) fn leave_waker(&self, direction: Direction, seat: Seat, waker: &Waker) {
        let waker = waker.clone();
        let _earlier = {
            let seats = &mut lock(&self.seats)[direction as usize];
            match seat {
                Seat::Sole => seats.sole.replace(waker),
                Seat::Shared(number) => seats.shared[number].replace(waker),
            }
        };
    }

    /// Remembers `event`, and moves the wakers that it concerns to `due`.
    pub(super) fn record(&self, event: &Event, due: &mut Vec<Waker>) {
        let mut news = 0;
        if event.is_readable() {
            news |= READABLE;
        }
        if event.is_writable() || event.is_write_closed() {
            news |= WRITABLE;
        }
        if event.is_read_closed() || event.is_priority() {
            news |= READABLE | OBSTRUCTED;
        }
        if event.is_error() {
            news |= READABLE | WRITABLE | OBSTRUCTED;
        }
        _ = self
            .state
            .fetch_update(AcqRel, Acquire, |state| Some(state.wrapping_add(ONE_EVENT) | news));
        let mut seats = lock(&self.seats);
        for direction in [Direction::Read, Direction::Write] {
            if news & direction.bit() != 0 {
                seats[direction as usize].take_wakers(due);
            }
        }
    }

    /// Moves every waker to `due`.
    pub(super) fn dismiss(&self, due: &mut Vec<Waker>) {
        lock(&self.seats).iter_mut().for_each(|seats| seats.take_wakers(due));
    }
}

pub(super) fn vacate<T>(slab: &mut Slab<T>, key: usize) -> T {
    let tenant = slab.remove(key);
    if slab.is_empty() && slab.capacity() > KEPT_ROOM {
        *slab = Slab::new();
    }
    tenant
}
