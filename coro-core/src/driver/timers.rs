//! Setting, firing and cancelling timers.
//!
//! The calendar has a lock because a [`Timer`] may be dropped on any thread. No waker is called,
//! cloned or dropped under it, since each of those may come back here.

use core::cell::Cell;
use core::mem;
use core::task::{Poll, Waker};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};

use super::calendar::{Calendar, Key, Line};
use super::{Driver, Moment, lock};
use crate::prefetch::prefetch;

/// How many wakes early a task's memory is asked for.
const LOOK_AHEAD: usize = 8;

pub(super) struct Timers {
    calendar: Arc<Mutex<Calendar>>,
    /// Every timer up to here has fired, so one that is due needs neither the lock nor the clock.
    fired_until: Cell<Moment>,
    /// False only if the calendar is empty: a driver with no timers reads no clock.
    in_use: Cell<bool>,
    /// Set if the calendar is a pool's, where other threads fire timers too.
    #[cfg(feature = "threads")]
    pub(super) shared: Option<Arc<super::SharedTimers>>,
}

impl Timers {
    pub(super) fn new() -> Self {
        Self::on(Arc::new(Mutex::new(Calendar::new())))
    }

    pub(super) fn on(calendar: Arc<Mutex<Calendar>>) -> Self {
        Self {
            calendar,
            fired_until: Cell::new(Moment::FIRST),
            in_use: Cell::new(false),
            #[cfg(feature = "threads")]
            shared: None,
        }
    }

    pub(super) fn in_use(&self) -> bool {
        self.in_use.get()
    }

    /// No timer fires before this. `None` if none ever will.
    pub(super) fn earliest(&self) -> Option<Moment> {
        let earliest = self.in_use().then(|| lock(&self.calendar).earliest())?;
        earliest.filter(|&deadline| deadline != Moment::NEVER)
    }

    pub(super) fn fire_until(&self, now: Moment) {
        self.fired_until.set(now);
        let mut first_panic = None;
        loop {
            let mut calendar = lock(&self.calendar);
            let Some(due) = calendar.take_due(now) else {
                self.in_use.set(calendar.earliest().is_some());
                break;
            };
            drop(calendar);
            let mut due = due.into_iter();
            while let Some(line) = due.next() {
                if let Some(Line { waker: Some(later), .. }) = due.as_slice().get(LOOK_AHEAD) {
                    prefetch(later.data());
                }
                let Some(waker) = line.waker else { continue };
                // These have left the calendar, so one bad waker must not cost the rest their wakes.
                if let Err(panic) = catch_unwind(AssertUnwindSafe(|| waker.wake())) {
                    first_panic.get_or_insert(panic);
                }
            }
        }
        if let Some(panic) = first_panic {
            resume_unwind(panic);
        }
    }
}

/// A deadline. From its first poll it is in a driver's calendar, until it fires or is dropped.
pub(crate) struct Timer {
    /// The calendar that it was last put in.
    calendar: Option<Arc<Mutex<Calendar>>>,
    key: Key,
}

impl Timer {
    /// The serial of a timer that has fired. A flag would make every sleep a third larger.
    const FIRED: u64 = u64::MAX;

    #[inline]
    pub(crate) fn new(deadline: Moment) -> Self {
        Self { calendar: None, key: Key { deadline, serial: 0 } }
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
        if self.key.deadline > timers.fired_until.get() {
            if self.calendar.is_none() {
                self.set(timers, waker.clone());
                return Poll::Pending;
            }
            if self.update_waker(timers, waker) {
                return Poll::Pending;
            }
        }
        self.calendar = None;
        self.key.serial = Self::FIRED;
        Poll::Ready(())
    }

    /// Moves the deadline. Whoever is waiting need not poll again to be woken by it.
    pub(crate) fn reset(&mut self, deadline: Moment) {
        let stays = Driver::with_current(|driver| {
            self.is_in(&driver.timers) && deadline > driver.timers.fired_until.get()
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
        self.calendar.as_ref().is_some_and(|own| Arc::ptr_eq(own, &timers.calendar))
    }

    fn set(&mut self, timers: &Timers, waker: Waker) {
        self.key = lock(&timers.calendar).insert(self.key.deadline, waker);
        self.calendar = Some(Arc::clone(&timers.calendar));
        timers.in_use.set(true);
        #[cfg(feature = "threads")]
        if let Some(shared) = &timers.shared {
            shared.note_deadline(self.key.deadline);
        }
    }

    /// `false` if it has left the calendar: another thread has fired it.
    fn update_waker(&self, timers: &Timers, waker: &Waker) -> bool {
        match lock(&timers.calendar).get_mut(self.key) {
            None => return false,
            Some(stored) if stored.will_wake(waker) => return true,
            Some(_) => {}
        }
        let mut waker = waker.clone();
        let mut calendar = lock(&timers.calendar);
        calendar.get_mut(self.key).map(|stored| mem::swap(stored, &mut waker)).is_some()
    }

    /// Leaves the calendar, and gives back the waker unless it has been called.
    #[inline]
    fn cancel(&mut self) -> Option<Waker> {
        let calendar = self.calendar.take()?;
        lock(&calendar).remove(self.key)
    }
}

impl Drop for Timer {
    #[inline]
    fn drop(&mut self) {
        self.cancel();
    }
}
