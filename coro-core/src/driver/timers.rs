//! Wakers, sorted by when to call them.
//!
//! The queue has a lock because a [`Timer`] may be dropped on any thread. No waker is called, cloned
//! or dropped under it, since each of those may come back here.

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use core::task::{Poll, Waker};
use core::time::Duration;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Instant;

use super::{Driver, lock};

/// Nanoseconds since the process first read the clock. Unlike an `Instant`, it can saturate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment(u64);

impl Moment {
    /// 584 years on.
    pub(super) const NEVER: Self = Self(u64::MAX);

    pub(crate) fn now() -> Self {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        Self(0).after(START.elapsed())
    }

    pub(crate) fn after(self, duration: Duration) -> Self {
        let nanos = u64::try_from(duration.as_nanos()).unwrap_or(u64::MAX);
        Self(self.0.saturating_add(nanos))
    }
}

/// The order in which timers fire.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    deadline: Moment,
    serial: u64,
}

#[derive(Default)]
struct Queue {
    wakers: BTreeMap<Key, Waker>,
    next_serial: u64,
}

#[derive(Default)]
pub(super) struct Timers {
    queue: Mutex<Queue>,
    /// False only if the queue is empty: a driver with no timers takes no lock and reads no clock.
    /// Only the driver's thread uses it.
    in_use: AtomicBool,
}

impl Timers {
    fn set(self: &Arc<Self>, deadline: Moment, waker: Waker) -> Timer {
        let mut queue = lock(&self.queue);
        let serial = queue.next_serial;
        queue.next_serial += 1;
        let key = Key { deadline, serial };
        queue.wakers.insert(key, waker);
        self.in_use.store(true, Relaxed);
        Timer { timers: Some(Arc::clone(self)), key }
    }

    /// Rounded up to a millisecond, so that a crowd of timers does not wake the thread for each.
    pub(super) fn time_to_next(&self) -> Option<Duration> {
        let deadline = lock(&self.queue).wakers.first_key_value()?.0.deadline;
        let nanos = deadline.0.saturating_sub(Moment::now().0);
        Some(Duration::from_millis(nanos.div_ceil(1_000_000)))
    }

    pub(super) fn fire_due(&self) {
        if self.in_use.load(Relaxed) {
            self.fire_until(Moment::now());
        }
    }

    pub(super) fn fire_until(&self, now: Moment) {
        while let Some(waker) = self.pop_due(now) {
            waker.wake();
        }
    }

    fn pop_due(&self, now: Moment) -> Option<Waker> {
        let mut queue = lock(&self.queue);
        let Some(first) = queue.wakers.first_entry() else {
            self.in_use.store(false, Relaxed);
            return None;
        };
        (first.key().deadline <= now).then(|| first.remove())
    }
}

/// A deadline. From its first poll it has an entry in a driver's queue, until it fires or is dropped.
pub(crate) struct Timer {
    /// The queue that it was last put in.
    timers: Option<Arc<Timers>>,
    key: Key,
}

impl Timer {
    /// The serial of a timer that has fired. A flag would make every sleep a third larger.
    const FIRED: u64 = u64::MAX;

    #[inline]
    pub(crate) fn new(deadline: Moment) -> Self {
        Self { timers: None, key: Key { deadline, serial: 0 } }
    }

    pub(crate) fn deadline(&self) -> Moment {
        self.key.deadline
    }

    pub(crate) fn has_fired(&self) -> bool {
        self.key.serial == Self::FIRED
    }

    /// `Ready` if `driver` has fired this timer; otherwise it will call `waker` when it does.
    pub(crate) fn poll(&mut self, driver: &Driver, waker: &Waker) -> Poll<()> {
        let timers = &driver.timers;
        if !self.timers.as_ref().is_some_and(|own| Arc::ptr_eq(own, timers)) {
            // A deadline that has passed is queued too, so that it cannot overtake an earlier one.
            *self = timers.set(self.key.deadline, waker.clone());
            return Poll::Pending;
        }
        let stored =
            lock(&timers.queue).wakers.get(&self.key).map(|stored| stored.will_wake(waker));
        match stored {
            Some(true) => Poll::Pending,
            Some(false) => {
                let waker = waker.clone();
                let _dropped_after_unlocking = lock(&timers.queue).wakers.insert(self.key, waker);
                Poll::Pending
            }
            None => {
                self.timers = None;
                self.key.serial = Self::FIRED;
                Poll::Ready(())
            }
        }
    }
}

impl Drop for Timer {
    #[inline]
    fn drop(&mut self) {
        if let Some(timers) = &self.timers {
            let _dropped_after_unlocking = lock(&timers.queue).wakers.remove(&self.key);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::task::Wake;
    use std::vec::Vec;

    use super::*;

    struct Record(usize, Arc<Mutex<Vec<usize>>>);

    impl Wake for Record {
        fn wake(self: Arc<Self>) {
            lock(&self.1).push(self.0);
        }
    }

    #[test]
    fn timers_fire_by_deadline_then_in_the_order_set_and_never_early() {
        let driver = Driver::new();
        let fired = Arc::new(Mutex::new(Vec::new()));
        let set = |(index, nanos)| {
            let waker = Arc::new(Record(index, Arc::clone(&fired))).into();
            driver.timers.set(Moment(nanos), waker)
        };
        let deadlines = [20, 10, 21, 20, 10, 20];
        let _timers: Vec<_> = deadlines.into_iter().enumerate().map(set).collect();

        driver.timers.fire_until(Moment(9));
        assert!(lock(&fired).is_empty());
        driver.timers.fire_until(Moment(20));
        assert_eq!(*lock(&fired), [1, 4, 0, 3, 5]);
    }
}
