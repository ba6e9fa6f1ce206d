//! The wakers of those who wait for one event: a socket's readiness, or an operation's completion.
//!
//! No waker is called, cloned or dropped under the lock, since each of those may come back here.

use core::task::Waker;
use std::sync::Mutex;
use std::vec::Vec;

use slab::Slab;

use super::lock;

/// An empty slab with room for more than this gives its memory back.
const KEPT_CAPACITY: usize = 64;

#[derive(Default)]
pub(crate) struct Waiters(Mutex<Slots>);

#[derive(Default)]
struct Slots {
    exclusive: Option<Waker>,
    shared: Slab<Option<Waker>>,
}

impl Waiters {
    /// One of any number. It has a slot from when it first needs one until it is dropped.
    pub(crate) fn shared(&self) -> Waiter<'_> {
        Waiter { slots: &self.0, is_exclusive: false, key: None }
    }

    /// For a caller who has no rival. Its slot needs no allocation, and outlasts the `Waiter`.
    #[inline]
    pub(crate) fn exclusive(&self) -> Waiter<'_> {
        Waiter { slots: &self.0, is_exclusive: true, key: None }
    }

    pub(crate) fn take_wakers(&self, woken: &mut Vec<Waker>) {
        let Slots { exclusive, shared } = &mut *lock(&self.0);
        woken.extend(exclusive.take());
        woken.extend(shared.iter_mut().filter_map(|(_, waker)| waker.take()));
    }
}

pub(crate) struct Waiter<'a> {
    slots: &'a Mutex<Slots>,
    is_exclusive: bool,
    key: Option<usize>,
}

impl Waiter<'_> {
    /// Has the next event call `waker`. Check again afterwards: one may have come just before.
    pub(crate) fn register(&mut self, waker: &Waker) {
        let waker = waker.clone();
        let _previous = if self.is_exclusive {
            lock(self.slots).exclusive.replace(waker)
        } else {
            let shared = &mut lock(self.slots).shared;
            let key = *self.key.get_or_insert_with(|| shared.insert(None));
            shared[key].replace(waker)
        };
    }
}

impl Drop for Waiter<'_> {
    #[inline]
    fn drop(&mut self) {
        let _waker = self.key.map(|key| remove_and_shrink(&mut lock(self.slots).shared, key));
    }
}

pub(super) fn remove_and_shrink<T>(slab: &mut Slab<T>, key: usize) -> T {
    let value = slab.remove(key);
    if slab.is_empty() && slab.capacity() > KEPT_CAPACITY {
        *slab = Slab::new();
    }
    value
}

/// Empties `woken`. One bad waker does not cost the rest their wakes.
pub(crate) fn wake_all(woken: &mut Vec<Waker>) {
    #[cfg(feature = "inspect")]
    let _cause = crate::inspect::cause::Cause::Io.enter();
    woken.drain(..).for_each(|waker| crate::contain::contain_panic(|| waker.wake()));
}
