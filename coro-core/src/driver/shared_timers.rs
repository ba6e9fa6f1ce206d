//! One timer queue for the drivers of several threads, so that any of them can fire any timer.

use core::sync::atomic::AtomicI64;
use core::sync::atomic::Ordering::SeqCst;
use core::time::Duration;
use std::boxed::Box;
use std::sync::{Arc, Mutex};

use super::timer_queue::TimerQueue;
use super::timers::wake_due;
use super::{Driver, Moment, lock, wait_between};

pub(crate) struct SharedTimers {
    queue: Arc<Mutex<TimerQueue>>,
    /// When to look at the queue next. A cancellation leaves it alone, so that one timeout
    /// after another does not call `notify` for each.
    next_wake: AtomicI64,
    notify: Box<dyn Fn() + Send + Sync>,
}

impl SharedTimers {
    /// `notify` is called when an answer of [`time_left`](Self::time_left) has become too long.
    pub(crate) fn new(notify: impl Fn() + Send + Sync + 'static) -> Arc<Self> {
        let next_wake = AtomicI64::new(Moment::NEVER.0);
        Arc::new(Self { queue: Arc::default(), next_wake, notify: Box::new(notify) })
    }

    /// How long until [`fire`](Self::fire) has to be called.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.next_wake().map(|next_wake| wait_between(Moment::real(), next_wake))
    }

    /// Wakes whatever is due. Never panics.
    pub(crate) fn fire(&self) {
        let Some(next_wake) = self.next_wake() else { return };
        let now = Moment::real();
        if next_wake <= now {
            // First, so that a timer set meanwhile is either found below or sets `next_wake` itself.
            self.next_wake.store(Moment::NEVER.0, SeqCst);
            self.fire_until(now);
        }
    }

    /// Wakes every sleep that is left, so that it finds another driver.
    pub(crate) fn shut_down(&self) {
        self.fire_until(Moment::NEVER);
    }

    /// Call it once the timer is in the queue.
    pub(super) fn note_deadline(&self, Moment(deadline): Moment) {
        let earlier = |next_wake| (deadline < next_wake).then_some(deadline);
        if self.next_wake.fetch_update(SeqCst, SeqCst, earlier).is_ok() {
            (self.notify)();
        }
    }

    fn next_wake(&self) -> Option<Moment> {
        Some(Moment(self.next_wake.load(SeqCst))).filter(|&next_wake| next_wake != Moment::NEVER)
    }

    fn fire_until(&self, now: Moment) {
        // A waker's panic has been reported, and has no task to go to.
        crate::contain::contain_panic(|| _ = wake_due(&self.queue, now));
        let next = lock(&self.queue).earliest();
        self.note_deadline(next.unwrap_or(Moment::NEVER));
    }
}

impl Driver {
    /// Its timers go to `shared`, whose owner fires them. Such a driver is never turned.
    pub(crate) fn sharing(mut self, shared: &Arc<SharedTimers>) -> Self {
        self.timers.queue = Arc::clone(&shared.queue);
        self.timers.shared = Some(Arc::clone(shared));
        self
    }
}
