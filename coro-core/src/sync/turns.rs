//! Turns, handed out first come, first served: a semaphore.
//!
//! A mutex has one turn, and a channel has one for each message that it has room for. A turn that
//! comes back goes straight to the first waiter and is never free in between, so nobody can jump
//! the line. Hence *free-means-no-line*: while a turn is free, nobody waits.

use core::cell::{Cell, RefCell};
use core::mem;
use core::task::{Context, Poll, ready};

use super::line::{Line, Place, Status};
use super::wake::wake;
use crate::budget;

pub(super) struct Turns {
    free: Cell<usize>,
    is_closed: Cell<bool>,
    line: RefCell<Line>,
}

/// There will be no more turns.
pub(super) struct Closed;

impl Turns {
    pub(super) const fn new(count: usize) -> Self {
        Self {
            free: Cell::new(count),
            is_closed: Cell::new(false),
            line: RefCell::new(Line::new()),
        }
    }

    #[inline]
    pub(super) fn free(&self) -> usize {
        self.free.get()
    }

    #[inline]
    pub(super) fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    #[inline]
    pub(super) fn try_take(&self) -> bool {
        self.free().checked_sub(1).map(|left| self.free.set(left)).is_some()
    }

    #[inline]
    pub(super) fn ticket(&self) -> Ticket<'_> {
        Ticket { turns: self, place: None }
    }

    #[inline]
    pub(super) fn give_back(&self) {
        if self.line.borrow().is_empty() {
            self.free.update(|free| free + 1);
        } else {
            self.call_next(Status::Served);
        }
    }

    /// Fails every wait, those to come included.
    pub(super) fn close(&self) {
        self.is_closed.set(true);
        while !self.line.borrow().is_empty() {
            self.call_next(Status::Dismissed);
        }
    }

    fn call_next(&self, outcome: Status) {
        let waker = self.line.borrow_mut().call_next(outcome);
        wake(waker);
    }

    #[inline]
    fn must_wait(&self) -> bool {
        self.free() == 0 && !self.is_closed()
    }
}

/// A wait for a turn. It joins the line when first polled.
pub(super) struct Ticket<'a> {
    turns: &'a Turns,
    place: Option<Place>,
}

impl Ticket<'_> {
    /// After `Ok`, the turn is the caller's to give back.
    #[inline]
    pub(super) fn poll(&mut self, cx: &Context<'_>) -> Poll<Result<(), Closed>> {
        if let Some(place) = self.place {
            return self.poll_in_line(place, cx);
        }
        if self.turns.must_wait() {
            self.join(cx);
            return Poll::Pending;
        }
        ready!(budget::proceed(cx));
        if self.turns.is_closed() {
            return Poll::Ready(Err(Closed));
        }
        self.turns.free.update(|free| free - 1);
        Poll::Ready(Ok(()))
    }

    fn join(&mut self, cx: &Context<'_>) {
        let waker = cx.waker().clone();
        // Asked again for free-means-no-line, since cloning a waker may have run anything.
        if self.turns.must_wait() {
            self.place = Some(self.turns.line.borrow_mut().join(waker));
        } else {
            wake(Some(waker));
        }
    }

    /// Spends no budget: a task that had to wait has given up the thread already.
    fn poll_in_line(&mut self, place: Place, cx: &Context<'_>) -> Poll<Result<(), Closed>> {
        if self.turns.is_closed() {
            self.cancel();
            return Poll::Ready(Err(Closed));
        }
        let mut line = self.turns.line.borrow_mut();
        let Status::Waiting(kept) = line.status(place) else {
            line.leave(place);
            self.place = None;
            return Poll::Ready(Ok(()));
        };
        if !kept.will_wake(cx.waker()) {
            drop(line);
            self.replace_waker(place, cx);
        }
        Poll::Pending
    }

    #[cold]
    fn replace_waker(&self, place: Place, cx: &Context<'_>) {
        let mut waker = cx.waker().clone();
        if let Status::Waiting(kept) = self.turns.line.borrow_mut().status(place) {
            return mem::swap(kept, &mut waker);
        }
        wake(Some(waker));
    }

    /// Leaves the line, and passes on a turn that came but was not used.
    #[inline]
    fn cancel(&mut self) {
        if let Some(place) = self.place.take() {
            let status = self.turns.line.borrow_mut().leave(place);
            if let Status::Served = status {
                self.turns.give_back();
            }
        }
    }
}

impl Drop for Ticket<'_> {
    #[inline]
    fn drop(&mut self) {
        self.cancel();
    }
}
