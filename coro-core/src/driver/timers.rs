//! Setting, firing and cancelling timers.
//!
//! The queue has a lock because a [`Timer`] may be dropped on any thread. No waker is called,
//! cloned or dropped under it, since each of those may come back here.

use core::cell::Cell;
use core::mem;
use core::task::{Poll, Waker};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};

use super::timer_queue::{Key, TimerQueue};
use super::{Driver, Moment, lock};

#[derive(Default)]
pub(super) struct Timers {
    pub(super) queue: Arc<Mutex<TimerQueue>>,
    /// Every timer up to here has fired, so one that is due needs neither the lock nor the clock.
    fired_until: Cell<Option<Moment>>,
    /// False only if the queue is empty: a driver with no timers reads no clock.
    pub(super) in_use: Cell<bool>,
    /// Set if the queue is a pool's, where other threads fire timers too.
    #[cfg(feature = "threads")]
    pub(super) shared: Option<Arc<super::SharedTimers>>,
}

impl Timers {
    pub(super) fn is_shared(&self) -> bool {
        cfg_select! {
            feature = "threads" => self.shared.is_some(),
            _ => false,
        }
    }

    /// No timer fires before this. `None` if none ever will.
    pub(super) fn earliest(&self) -> Option<Moment> {
        let earliest = self.in_use.get().then(|| lock(&self.queue).earliest())?;
        earliest.filter(|&deadline| deadline != Moment::NEVER)
    }

    pub(super) fn fire_until(&self, now: Moment) {
        self.fired_until.set(Some(now));
        self.in_use.set(wake_due(&self.queue, now));
    }
}

/// Calls the wakers whose deadline has come, and says whether any timers are left.
pub(super) fn wake_due(queue: &Mutex<TimerQueue>, now: Moment) -> bool {
    #[cfg(feature = "inspect")]
    let _cause = crate::inspect::cause::Cause::Timer.enter();
    let mut first_panic = None;
    let any_left = loop {
        let mut queue = lock(queue);
        let Some(due) = queue.take_due(now) else { break queue.earliest().is_some() };
        drop(queue);
        for waker in due.into_iter().filter_map(|entry| entry.waker) {
            // These have left the queue, so one bad waker must not cost the rest their wakes.
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| waker.wake())) {
                first_panic.get_or_insert(panic);
            }
        }
    };
    first_panic.map_or(any_left, |panic| resume_unwind(panic))
}

/// A deadline. From its first poll it is in a driver's queue, until it fires or is dropped.
pub(crate) struct Timer {
    /// The queue that it was last put in.
    queue: Option<Arc<Mutex<TimerQueue>>>,
    key: Key,
}

impl Timer {
    /// The serial of a timer that has fired. A flag would make every sleep a third larger.
    const FIRED: u64 = u64::MAX;

    #[inline]
    pub(crate) fn new(deadline: Moment) -> Self {
        Self { queue: None, key: Key { deadline, serial: 0 } }
    }

    pub(crate) fn deadline(&self) -> Moment {
        self.key.deadline
    }

    pub(crate) fn has_fired(&self) -> bool {
        self.key.serial == Self::FIRED
    }

    /// `Ready` if `driver` has passed the deadline; otherwise it will call `waker` when it does.
    pub(crate) fn poll(&mut self, driver: &Driver, waker: &Waker) -> Poll<()> {
        let timers = &driver.timers;
        if !self.is_in(timers) {
            self.cancel();
        }
        if Some(self.key.deadline) > timers.fired_until.get() {
            if self.queue.is_none() {
                self.set(timers, waker.clone());
                return Poll::Pending;
            }
            if self.update_waker(timers, waker) {
                return Poll::Pending;
            }
        }
        self.queue = None;
        self.key.serial = Self::FIRED;
        Poll::Ready(())
    }

    /// Moves the deadline. Whoever is waiting need not poll again to be woken by it.
    pub(crate) fn reset(&mut self, deadline: Moment) {
        let stays = Driver::with_current(|driver| {
            self.is_in(&driver.timers) && Some(deadline) > driver.timers.fired_until.get()
        });
        let waker = self.cancel();
        *self = Self::new(deadline);
        match (waker, stays) {
            (Some(waker), Some(true)) => {
                Driver::with_current(|driver| self.set(&driver.timers, waker));
            }
            // It is due, or waits on a driver that is out of reach: the next poll sees to both.
            (Some(waker), _) => waker.wake(),
            (None, _) => {}
        }
    }

    fn is_in(&self, timers: &Timers) -> bool {
        self.queue.as_ref().is_some_and(|own| Arc::ptr_eq(own, &timers.queue))
    }

    fn set(&mut self, timers: &Timers, waker: Waker) {
        self.key = lock(&timers.queue).insert(self.key.deadline, waker);
        self.queue = Some(Arc::clone(&timers.queue));
        timers.in_use.set(true);
        #[cfg(feature = "threads")]
        if let Some(shared) = &timers.shared {
            shared.note_deadline(self.key.deadline);
        }
    }

    /// `false` if it has left the queue: another thread has fired it.
    fn update_waker(&self, timers: &Timers, waker: &Waker) -> bool {
        match lock(&timers.queue).get_mut(self.key) {
            None => return false,
            Some(stored) if stored.will_wake(waker) => return true,
            Some(_) => {}
        }
        let mut waker = waker.clone();
        let mut queue = lock(&timers.queue);
        queue.get_mut(self.key).map(|stored| mem::swap(stored, &mut waker)).is_some()
    }

    /// Leaves the queue, and gives back the waker unless it has been called.
    #[inline]
    fn cancel(&mut self) -> Option<Waker> {
        let queue = self.queue.take()?;
        lock(&queue).remove(self.key)
    }
}

impl Drop for Timer {
    #[inline]
    fn drop(&mut self) {
        self.cancel();
    }
}
