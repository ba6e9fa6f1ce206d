//! Where a reactor and the users of one socket meet: whether to try, and whom to wake.
//!
//! The system reports each change once. So readiness is remembered from the event until an
//! operation finds that it has run out, and an event that comes during that operation is kept.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{AcqRel, Acquire};
use core::task::Waker;
use std::vec::Vec;

use mio::event::Event;

use super::Waiters;

const READABLE: usize = 1 << Direction::Read as usize;
const WRITABLE: usize = 1 << Direction::Write as usize;
/// An event told of the stream's end, an error or urgent data. A read stops short of each.
const EXCEPTIONAL: usize = 4;
/// The other bits count events.
const TICK: usize = 8;

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Read,
    Write,
}

/// What was known before an operation was tried.
#[derive(Clone, Copy)]
pub(crate) struct ReadyEvent {
    bit: usize,
    state: usize,
}

impl ReadyEvent {
    /// Whether something may be left after a short read, with no event to come for it.
    pub(crate) fn is_exceptional(self) -> bool {
        self.state & EXCEPTIONAL != 0
    }
}

/// By default it is not ready until an event says so.
#[derive(Default)]
pub(crate) struct Readiness {
    state: AtomicUsize,
    /// By direction.
    pub(crate) waiters: [Waiters; 2],
}

impl Readiness {
    /// Ready until an operation finds otherwise.
    pub(crate) fn ready() -> Self {
        Self { state: AtomicUsize::new(READABLE | WRITABLE), ..Self::default() }
    }

    /// `Some` if an operation is worth trying.
    #[inline]
    pub(crate) fn ready_event(&self, direction: Direction) -> Option<ReadyEvent> {
        let (bit, state) = (1 << direction as usize, self.state.load(Acquire));
        (state & bit != 0).then_some(ReadyEvent { bit, state })
    }

    /// Forgets the readiness that was seen, unless an event has come since.
    #[inline]
    pub(crate) fn clear(&self, seen: ReadyEvent) {
        _ = self.state.fetch_update(AcqRel, Acquire, |state| {
            (state / TICK == seen.state / TICK).then_some(state & !seen.bit)
        });
    }

    /// Remembers `event`, and moves the wakers that it concerns to `woken`.
    pub(super) fn record(&self, event: &Event, woken: &mut Vec<Waker>) {
        let mut ready = 0;
        if event.is_readable() {
            ready |= READABLE;
        }
        if event.is_writable() || event.is_write_closed() || event.is_error() {
            ready |= WRITABLE;
        }
        if event.is_read_closed() || event.is_priority() || event.is_error() {
            ready |= READABLE | EXCEPTIONAL;
        }
        self.state.update(AcqRel, Acquire, |state| state.wrapping_add(TICK) | ready);
        for (bit, waiters) in [READABLE, WRITABLE].into_iter().zip(&self.waiters) {
            if ready & bit != 0 {
                waiters.take_wakers(woken);
            }
        }
    }
}
