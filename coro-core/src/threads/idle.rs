//! Where workers sleep, and when one is roused.
//!
//! A worker is running tasks, searching for one, or asleep. The first to fall asleep keeps the
//! watch: it also wakes for timers and sockets. The others nap until they are roused.
//!
//! Invariant, *someone-will-look*: while a worker sleeps, a task that waits behind another, or a
//! watch that nobody keeps, means that some worker is searching. Whoever queues a task writes the
//! queue and then reads the counts; whoever stops searching writes the counts and then reads the
//! queues. With a `SeqCst` fence between the two steps, at least one of them sees the other.

use core::sync::atomic::Ordering::{Relaxed, SeqCst};
use core::sync::atomic::{AtomicBool, AtomicUsize, fence};
use core::time::Duration;
use std::io;
use std::sync::{Condvar, Mutex, PoisonError};

use super::lookout::Lookout;
use crate::driver::lock;

pub(super) struct Idle {
    pub(super) lookout: Lookout,
    searching: AtomicUsize,
    /// Copies of what `beds` says, to be read without its lock.
    sleepers: AtomicUsize,
    is_watched: AtomicBool,
    beds: Mutex<Beds>,
    nap_over: Condvar,
}

#[derive(Default)]
struct Beds {
    watch: Watch,
    napping: usize,
    /// Nappers that have been roused and are not up yet. It does not matter which.
    roused: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Watch {
    #[default]
    Vacant,
    Kept,
    /// Its keeper has been roused and is not up yet.
    Ending,
}

impl Idle {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self {
            lookout: Lookout::new()?,
            searching: AtomicUsize::new(0),
            sleepers: AtomicUsize::new(0),
            is_watched: AtomicBool::new(false),
            beds: Mutex::default(),
            nap_over: Condvar::new(),
        })
    }

    /// Makes sure that a worker with nothing to do, if there is one, looks at the queues.
    pub(super) fn announce(&self) {
        fence(SeqCst);
        let is_needed = || self.searching.load(SeqCst) == 0 && self.sleepers.load(SeqCst) > 0;
        if !is_needed() {
            return;
        }
        let mut beds = lock(&self.beds);
        if !is_needed() {
            return;
        }
        if beds.napping > 0 {
            self.end_one_nap(&mut beds);
            drop(beds);
            self.nap_over.notify_one();
        } else {
            drop(beds);
            self.rouse_watcher();
        }
    }

    pub(super) fn rouse_watcher(&self) {
        let mut beds = lock(&self.beds);
        if beds.watch == Watch::Kept {
            beds.watch = Watch::Ending;
            self.count_as_searching();
            drop(beds);
            self.lookout.interrupt();
        }
    }

    pub(super) fn rouse_all(&self) {
        let mut beds = lock(&self.beds);
        while beds.napping > 0 {
            self.end_one_nap(&mut beds);
        }
        drop(beds);
        self.nap_over.notify_all();
        self.rouse_watcher();
    }

    pub(super) fn start_search(&self) {
        self.searching.fetch_add(1, SeqCst);
    }

    /// The caller may be about to run one task for a long time, so the last searcher to leave
    /// passes on whatever else there is to do.
    pub(super) fn end_search(&self, has_work: impl FnOnce() -> bool) {
        if self.searching.fetch_sub(1, SeqCst) == 1 {
            fence(SeqCst);
            if !self.is_watched.load(Relaxed) || has_work() {
                self.announce();
            }
        }
    }

    /// Breaks off the caller's search for a sleep, unless a last look finds `must_stay_up`. If it
    /// is to keep the watch, it sleeps no longer than `limit` says.
    pub(super) fn sleep(
        &self,
        must_stay_up: impl FnOnce() -> bool,
        limit: impl FnOnce() -> Option<Duration>,
    ) {
        let mut beds = lock(&self.beds);
        self.sleepers.fetch_add(1, SeqCst);
        self.searching.fetch_sub(1, SeqCst);
        fence(SeqCst);
        if must_stay_up() {
            return self.count_as_searching();
        }
        if beds.watch != Watch::Vacant {
            beds.napping += 1;
            let woken = self.nap_over.wait_while(beds, |beds| beds.roused == 0);
            woken.unwrap_or_else(PoisonError::into_inner).roused -= 1;
            return;
        }

        beds.watch = Watch::Kept;
        self.is_watched.store(true, Relaxed);
        drop(beds);
        self.lookout.wait(limit());
        let mut beds = lock(&self.beds);
        if beds.watch == Watch::Kept {
            self.count_as_searching();
        }
        beds.watch = Watch::Vacant;
        self.is_watched.store(false, Relaxed);
    }

    fn end_one_nap(&self, beds: &mut Beds) {
        beds.napping -= 1;
        beds.roused += 1;
        self.count_as_searching();
    }

    /// Done for a sleeper by whoever rouses it, so that a burst of tasks rouses one at a time.
    fn count_as_searching(&self) {
        self.searching.fetch_add(1, SeqCst);
        self.sleepers.fetch_sub(1, SeqCst);
    }
}
