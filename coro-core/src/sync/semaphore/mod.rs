//! The fair semaphore, which is also behind the mutex, `Notify` and a channel's capacity.
//!
//! A permit that comes back goes straight to the first waiter and is never available in between, so
//! nobody can jump the queue: while a permit is available, nobody waits.

mod acquire;
mod permit;

use core::cell::{Cell, RefCell};
use core::iter;
use core::ops::Deref;
use std::rc::Rc;
use std::vec::Vec;

pub use acquire::{Acquire, AcquireError, TryAcquireError};
pub use permit::{OwnedSemaphorePermit, Permit, SemaphorePermit};

use super::wait_queue::WaitQueue;
use super::waker::wake;

/// Limits how many tasks do something at once, by handing out permits.
///
/// Tasks get permits in the order in which they began to wait, so one that waits for many holds up
/// those behind it. It is not `Sync`: share it among the tasks of one thread, with an `Rc`.
///
/// ```
/// let semaphore = coro_core::sync::Semaphore::new(3);
/// let two = coro_core::block_on(semaphore.acquire_many(2)).unwrap();
/// assert_eq!(semaphore.available_permits(), 1);
/// drop(two);
/// assert_eq!(semaphore.available_permits(), 3);
/// ```
#[derive(Debug)]
pub struct Semaphore {
    permits: Cell<usize>,
    is_closed: Cell<bool>,
    waiters: RefCell<WaitQueue>,
}

impl Semaphore {
    /// The most permits that can be available.
    pub const MAX_PERMITS: usize = usize::MAX;

    /// Makes a semaphore with `permits` available. It allocates only when a task has to wait.
    pub const fn new(permits: usize) -> Self {
        let waiters = RefCell::new(WaitQueue::new());
        Self { permits: Cell::new(permits), is_closed: Cell::new(false), waiters }
    }

    /// Waits for a permit. It fails if the semaphore is [closed](Self::close) first.
    ///
    /// # Cancellation
    ///
    /// Dropping the future leaves the queue. Permits that it had been given go to the next waiter.
    #[inline]
    pub fn acquire(&self) -> Acquire<&Self> {
        self.acquire_many(1)
    }

    /// Like [`acquire`](Self::acquire), for `n` permits.
    #[inline]
    pub fn acquire_many(&self, n: u32) -> Acquire<&Self> {
        Acquire::new(self, n)
    }

    /// Like [`acquire`](Self::acquire), for a permit that can move into a spawned task.
    pub fn acquire_owned(self: Rc<Self>) -> Acquire<Rc<Self>> {
        self.acquire_many_owned(1)
    }

    /// Like [`acquire_owned`](Self::acquire_owned), for `n` permits.
    pub fn acquire_many_owned(self: Rc<Self>, n: u32) -> Acquire<Rc<Self>> {
        Acquire::new(self, n)
    }

    /// Takes a permit without waiting. It fails if the semaphore is closed or has none available.
    #[inline]
    pub fn try_acquire(&self) -> Result<SemaphorePermit<'_>, TryAcquireError> {
        self.try_acquire_many(1)
    }

    /// Like [`try_acquire`](Self::try_acquire), for `n` permits or none.
    #[inline]
    pub fn try_acquire_many(&self, n: u32) -> Result<SemaphorePermit<'_>, TryAcquireError> {
        try_acquire(self, n)
    }

    /// Like [`try_acquire`](Self::try_acquire), for a permit that can move into a spawned task.
    pub fn try_acquire_owned(self: Rc<Self>) -> Result<OwnedSemaphorePermit, TryAcquireError> {
        self.try_acquire_many_owned(1)
    }

    /// Like [`try_acquire_owned`](Self::try_acquire_owned), for `n` permits or none.
    pub fn try_acquire_many_owned(
        self: Rc<Self>,
        n: u32,
    ) -> Result<OwnedSemaphorePermit, TryAcquireError> {
        try_acquire(self, n)
    }

    /// How many permits can be taken now without waiting.
    #[inline]
    pub fn available_permits(&self) -> usize {
        self.permits.get()
    }

    /// Adds `n` permits, which go to the waiters first.
    ///
    /// # Panics
    ///
    /// If more than [`MAX_PERMITS`](Self::MAX_PERMITS) would be available.
    #[inline]
    pub fn add_permits(&self, n: usize) {
        let left = if self.waiters.borrow().head().is_some() { self.assign(n) } else { n };
        self.permits.update(|permits| permits.checked_add(left).expect("too many permits"));
    }

    /// Fails every wait, those to come included. Permits that are held stay valid.
    pub fn close(&self) {
        self.is_closed.set(true);
        self.wake_all();
    }

    /// Whether [`close`](Self::close) was called.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    /// Empties the queue before the first wake, so a waiter that a waker adds stays in it.
    pub(super) fn wake_all(&self) {
        let mut waiters = self.waiters.borrow_mut();
        let wakers =
            Vec::from_iter(iter::from_fn(|| waiters.head().map(|key| waiters.unlink(key))));
        drop(waiters);
        wakers.into_iter().for_each(wake);
    }

    /// Gives up to `n` permits to the waiters, in order, and says how many are left.
    fn assign(&self, mut n: usize) -> usize {
        while n > 0 {
            let mut waiters = self.waiters.borrow_mut();
            let Some(key) = waiters.head() else { break };
            let waiter = waiters.get(key);
            let given = n.min(waiter.needed);
            waiter.needed -= given;
            n -= given;
            if waiter.needed == 0 {
                let waker = waiters.unlink(key);
                drop(waiters);
                wake(waker);
            }
        }
        n
    }
}

#[inline]
fn try_acquire<S>(semaphore: S, n: u32) -> Result<Permit<S>, TryAcquireError>
where
    S: Deref<Target = Semaphore>,
{
    if semaphore.is_closed() {
        return Err(TryAcquireError::Closed);
    }
    let left = semaphore.available_permits().checked_sub(n as usize);
    semaphore.permits.set(left.ok_or(TryAcquireError::NoPermits)?);
    Ok(Permit { semaphore, permits: n })
}
