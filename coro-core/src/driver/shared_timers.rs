//! One calendar for the drivers of several threads, so that any of them can fire any timer.

use core::sync::atomic::AtomicI64;
use core::sync::atomic::Ordering::SeqCst;
use core::time::Duration;
use std::boxed::Box;
use std::sync::{Arc, Mutex};

use super::calendar::Calendar;
use super::timers::Timers;
use super::{Driver, Moment, wait_between};

pub(crate) struct SharedTimers {
    pub(super) calendar: Arc<Mutex<Calendar>>,
    /// When to look at the calendar next. A cancellation leaves it alone, so that one timeout
    /// after another does not ring the bell for each.
    alarm: AtomicI64,
    bell: Box<dyn Fn() + Send + Sync>,
}

impl SharedTimers {
    /// `bell` is called when an answer of [`time_left`](Self::time_left) has become too long.
    pub(crate) fn new(bell: impl Fn() + Send + Sync + 'static) -> Arc<Self> {
        let calendar = Arc::new(Mutex::new(Calendar::new()));
        Arc::new(Self { calendar, alarm: AtomicI64::new(Moment::NEVER.0), bell: Box::new(bell) })
    }

    /// How long until [`fire`](Self::fire) has to be called.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.alarm().map(|alarm| wait_between(Moment::real(), alarm))
    }

    /// Wakes whatever is due. Never panics.
    pub(crate) fn fire(&self) {
        let Some(alarm) = self.alarm() else { return };
        let now = Moment::real();
        if alarm <= now {
            // First, so that a timer set meanwhile is either found below or sets the alarm itself.
            self.alarm.store(Moment::NEVER.0, SeqCst);
            self.fire_until(now);
        }
    }

    /// Wakes every sleep that is left, so that it finds another driver.
    pub(crate) fn dismiss(&self) {
        self.fire_until(Moment::NEVER);
    }

    /// Call it once the timer is in the calendar.
    pub(super) fn note_deadline(&self, Moment(deadline): Moment) {
        if deadline < self.alarm.load(SeqCst) && deadline < self.alarm.fetch_min(deadline, SeqCst) {
            (self.bell)();
        }
    }

    fn alarm(&self) -> Option<Moment> {
        Some(Moment(self.alarm.load(SeqCst))).filter(|&alarm| alarm != Moment::NEVER)
    }

    fn fire_until(&self, now: Moment) {
        let timers = Timers::on(Arc::clone(&self.calendar));
        // A waker's panic has been reported, and has no task to go to.
        crate::contain::contain_panic(|| timers.fire_until(now));
        if let Some(next) = timers.earliest() {
            self.note_deadline(next);
        }
    }
}

impl Driver {
    /// Its timers go to `shared`, whose owner fires them. Such a driver is never turned.
    pub(crate) fn sharing(mut self, shared: &Arc<SharedTimers>) -> Self {
        self.timers = Timers::on(Arc::clone(&shared.calendar));
        self.timers.shared = Some(Arc::clone(shared));
        self
    }
}
