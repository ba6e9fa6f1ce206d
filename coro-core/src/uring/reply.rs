//! Where an operation's result waits for a future, and futures wait for the result.

use core::cell::Cell;
use core::task::Waker;
use std::io;
use std::rc::Rc;
use std::vec::Vec;

use super::kernel::Key;
use crate::driver::Waiters;

/// Shared by an operation and whoever asked for it, so either may go first.
pub(crate) struct Reply<T> {
    /// The operation that is to deliver here. There is at most one.
    pub(super) pending: Cell<Option<Key>>,
    pub(super) result: Cell<Option<io::Result<T>>>,
    pub(super) waiters: Waiters,
}

impl<T> Reply<T> {
    pub(super) fn new() -> Rc<Self> {
        Rc::new(Self { pending: None.into(), result: None.into(), waiters: Waiters::default() })
    }

    /// Every waiter is woken: the first to run takes the result, and the next asks again.
    pub(super) fn deliver(&self, result: io::Result<T>, woken: &mut Vec<Waker>) {
        self.pending.set(None);
        self.result.set(Some(result));
        self.waiters.take_wakers(woken);
    }
}
