//! Where workers sleep, and when one is unparked.
//!
//! A worker is running tasks, searching for one, or asleep. The first to fall asleep takes the
//! driver: it parks in the [`IoParker`], and also wakes for timers and sockets. The others wait on
//! a condition variable until they are notified.
//!
//! Invariant, *work-means-searcher*: while a worker sleeps, a task that waits behind another, or a
//! driver that nobody has, means that some worker is searching. Whoever queues a task writes the
//! queue and then reads the counts; whoever stops searching writes the counts and then reads the
//! queues. With a `SeqCst` fence between the two steps, at least one of them sees the other.

use core::sync::atomic::Ordering::{Relaxed, SeqCst};
use core::sync::atomic::{AtomicBool, AtomicUsize, fence};
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};

use super::io_parker::IoParker;
use crate::driver::lock;

#[derive(Default)]
pub(super) struct Idle {
    /// Weak, so that its descriptors close with the workers, whatever handles or wakers live on.
    parker: Weak<IoParker>,
    searching: AtomicUsize,
    /// Copies of what `sleepers` says, to be read without its lock.
    sleeping: AtomicUsize,
    is_driver_taken: AtomicBool,
    sleepers: Mutex<Sleepers>,
    condvar: Condvar,
}

#[derive(Default)]
struct Sleepers {
    driver: DriverState,
    /// Workers that wait on the condition variable.
    waiting: usize,
    /// Waiters that have been notified and are not up yet. It does not matter which.
    notified: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum DriverState {
    #[default]
    Free,
    Parked,
    /// Its worker has been unparked and is not up yet.
    Unparked,
}

impl Idle {
    pub(super) fn new(parker: &Arc<IoParker>) -> Self {
        Self { parker: Arc::downgrade(parker), ..Self::default() }
    }

    /// Makes sure that a worker with nothing to do, if there is one, looks at the queues.
    pub(super) fn notify_one(&self) {
        fence(SeqCst);
        let is_needed = || self.searching.load(SeqCst) == 0 && self.sleeping.load(SeqCst) > 0;
        if !is_needed() {
            return;
        }
        let mut sleepers = lock(&self.sleepers);
        if !is_needed() {
            return;
        }
        if sleepers.waiting > 0 {
            self.mark_notified(&mut sleepers);
            drop(sleepers);
            self.condvar.notify_one();
        } else {
            drop(sleepers);
            self.unpark_driver();
        }
    }

    pub(super) fn unpark_driver(&self) {
        let mut sleepers = lock(&self.sleepers);
        if sleepers.driver == DriverState::Parked {
            sleepers.driver = DriverState::Unparked;
            self.count_as_searching();
            drop(sleepers);
            if let Some(parker) = self.parker.upgrade() {
                parker.unpark();
            }
        }
    }

    pub(super) fn unpark_all(&self) {
        let mut sleepers = lock(&self.sleepers);
        while sleepers.waiting > 0 {
            self.mark_notified(&mut sleepers);
        }
        drop(sleepers);
        self.condvar.notify_all();
        self.unpark_driver();
    }

    pub(super) fn start_search(&self) {
        self.searching.fetch_add(1, SeqCst);
    }

    /// The caller may be about to run one task for a long time, so the last searcher to leave
    /// passes on whatever else there is to do.
    pub(super) fn end_search(&self, has_work: impl FnOnce() -> bool) {
        if self.searching.fetch_sub(1, SeqCst) == 1 {
            fence(SeqCst);
            if !self.is_driver_taken.load(Relaxed) || has_work() {
                self.notify_one();
            }
        }
    }

    /// Breaks off the caller's search for a sleep, unless a last look finds `must_stay_up`. If it
    /// takes the driver, it sleeps in `park`.
    pub(super) fn sleep(&self, must_stay_up: impl FnOnce() -> bool, park: impl FnOnce()) {
        let mut sleepers = lock(&self.sleepers);
        self.sleeping.fetch_add(1, SeqCst);
        self.searching.fetch_sub(1, SeqCst);
        fence(SeqCst);
        if must_stay_up() {
            return self.count_as_searching();
        }
        if sleepers.driver != DriverState::Free {
            sleepers.waiting += 1;
            let woken = self.condvar.wait_while(sleepers, |sleepers| sleepers.notified == 0);
            woken.unwrap_or_else(PoisonError::into_inner).notified -= 1;
            return;
        }

        sleepers.driver = DriverState::Parked;
        self.is_driver_taken.store(true, Relaxed);
        drop(sleepers);
        park();
        let mut sleepers = lock(&self.sleepers);
        if sleepers.driver == DriverState::Parked {
            self.count_as_searching();
        }
        sleepers.driver = DriverState::Free;
        self.is_driver_taken.store(false, Relaxed);
    }

    fn mark_notified(&self, sleepers: &mut Sleepers) {
        sleepers.waiting -= 1;
        sleepers.notified += 1;
        self.count_as_searching();
    }

    /// Done for a sleeper by whoever wakes it, so that a burst of tasks wakes one at a time.
    fn count_as_searching(&self) {
        self.searching.fetch_add(1, SeqCst);
        self.sleeping.fetch_sub(1, SeqCst);
    }
}
