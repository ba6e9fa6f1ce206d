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

    fn since(self, earlier: Self) -> Duration {
        Duration::from_nanos(self.0.saturating_sub(earlier.0))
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
    pub(super) fn time_to_next(&self) -> Option<Duration> {
        let deadline = lock(&self.queue).wakers.first_key_value()?.0.deadline;
        Some(deadline.since(Moment::now()))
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

/// An entry in a driver's queue, which it leaves when it fires or is dropped.
pub(crate) struct Timer {
    timers: Arc<Timers>,
    key: Key,
    /// Known to have left the queue, so that dropping needs no lock.
    fired: bool,
}

impl Timer {
    pub(crate) fn set(driver: &Driver, deadline: Moment, waker: Waker) -> Self {
        let timers = Arc::clone(&driver.timers);
        let mut queue = lock(&timers.queue);
        let serial = queue.next_serial;
        queue.next_serial += 1;
        let key = Key { deadline, serial };
        queue.wakers.insert(key, waker);
        timers.in_use.store(true, Relaxed);
        drop(queue);
        Self {
            timers,
            key,
            fired: false,
        }
    }

    pub(crate) fn is_on(&self, driver: &Driver) -> bool {
        Arc::ptr_eq(&self.timers, &driver.timers)
    }

    /// `Ready` if it has fired; otherwise it will call `waker`. Only on its driver's thread.
    pub(crate) fn poll(&mut self, waker: &Waker) -> Poll<()> {
        let queue = lock(&self.timers.queue);
        let Some(stored) = queue.wakers.get(&self.key) else {
            self.fired = true;
            return Poll::Ready(());
        };
        if !stored.will_wake(waker) {
            drop(queue);
            let waker = waker.clone();
            let _replaced = lock(&self.timers.queue).wakers.insert(self.key, waker);
        }
        Poll::Pending
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        if !self.fired {
            let _removed = lock(&self.timers.queue).wakers.remove(&self.key);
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
            Timer::set(&driver, Moment(nanos), waker)
        };
        let deadlines = [20, 10, 21, 20, 10, 20];
        let _timers: Vec<_> = deadlines.into_iter().enumerate().map(set).collect();

        driver.timers.fire_until(Moment(9));
        assert_eq!(*lock(&fired), []);
        driver.timers.fire_until(Moment(20));
        assert_eq!(*lock(&fired), [1, 4, 0, 3, 5]);
    }
}
