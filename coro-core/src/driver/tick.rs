//! The next millisecond of a paused clock, which every `wait_until!` waits for.
//!
//! A machine has no room for a timer at a `wait_until!`, so it asks for a wake at each poll, and the
//! driver sees to it that those requests do not add up.

use core::task::Waker;
use core::time::Duration;
use std::collections::BTreeMap;

use super::timer_queue::Key;
use super::{Driver, Moment, lock};

const PERIOD: Duration = Duration::from_millis(1);

pub(super) struct Tick {
    /// All requests share it, so a task that has made several is still polled once.
    deadline: Moment,
    /// The timer that was last set for each waker, by the address of the waker's data.
    timers: BTreeMap<usize, Key>,
}

impl Driver {
    /// Wakes `waker` at the next tick of the paused clock.
    pub(crate) fn wake_at_next_tick(&self, waker: &Waker) {
        // The clone comes first, so that it is neither made nor dropped under the lock.
        let (waker, now) = (waker.clone(), self.clock.now());
        let mut tick = self.tick.borrow_mut();
        tick.take_if(|tick| tick.deadline <= now);
        let Tick { deadline, timers } =
            tick.get_or_insert(Tick { deadline: now.after(PERIOD), timers: BTreeMap::new() });
        let (mut queue, address) = (lock(&self.timers.queue), waker.data().addr());
        let waiting = timers.get(&address).and_then(|&key| queue.get_mut(key));
        if !waiting.is_some_and(|waiting| waiting.will_wake(&waker)) {
            timers.insert(address, queue.insert(*deadline, waker));
            self.timers.in_use.set(true);
        }
    }
}
