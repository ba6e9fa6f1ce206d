//! Where an operation's result waits for a future, and futures wait for the result.

use core::cell::{Cell, RefCell};
use core::task::Waker;
use std::io;
use std::rc::Rc;
use std::vec::Vec;

use slab::Slab;

use super::kernel::Key;

struct Shared<T> {
    /// The operation that is to deliver here. There is at most one.
    awaited: Cell<Option<Key>>,
    result: Cell<Option<io::Result<T>>>,
    /// No waker is called, cloned or dropped while this is borrowed, since each may come back here.
    seats: RefCell<Slab<Option<Waker>>>,
}

/// Shared by an operation and whoever asked for it, so either may go first.
pub(super) struct Reply<T>(Rc<Shared<T>>);

impl<T> Reply<T> {
    pub(super) fn new() -> Self {
        let (awaited, result, seats) = Default::default();
        Self(Rc::new(Shared { awaited, result, seats }))
    }

    pub(super) fn share(&self) -> Self {
        Self(Rc::clone(&self.0))
    }

    pub(super) fn awaited(&self) -> Option<Key> {
        self.0.awaited.get()
    }

    pub(super) fn expect(&self, key: Key) {
        self.0.awaited.set(Some(key));
    }

    /// Every waiter is woken: the first to run takes the result, and the next asks again.
    pub(super) fn deliver(self, result: io::Result<T>, woken: &mut Vec<Waker>) {
        self.0.awaited.set(None);
        self.0.result.set(Some(result));
        woken.extend(self.0.seats.borrow_mut().iter_mut().filter_map(|(_, waker)| waker.take()));
    }

    pub(super) fn take(&self) -> Option<io::Result<T>> {
        self.0.result.take()
    }

    pub(super) fn seat(&self) -> Seat<T> {
        Seat { reply: self.share(), number: self.0.seats.borrow_mut().insert(None) }
    }
}

/// One future's place among the waiters.
pub(super) struct Seat<T> {
    reply: Reply<T>,
    number: usize,
}

impl<T> Seat<T> {
    pub(super) fn set_waker(&self, waker: &Waker) {
        let waker = waker.clone();
        let _previous = self.reply.0.seats.borrow_mut()[self.number].replace(waker);
    }
}

impl<T> Drop for Seat<T> {
    fn drop(&mut self) {
        let _waker = self.reply.0.seats.borrow_mut().remove(self.number);
    }
}
