//! Counting and timing polls, for a task or for a whole scheduler.

use core::cell::Cell;
use core::hint::cold_path;
use core::time::Duration;
use std::time::Instant;

use super::Scheduler;

/// Which [`Stats`] to keep of a task. Each choice includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Measure {
    /// None, which costs nothing.
    #[default]
    Nothing,
    /// The number of polls.
    Polls,
    /// Their [`Timing`] too, which reads the clock twice a poll.
    Time,
}

/// What a task, or all the tasks of a scheduler, have used so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Polls begun. Dropping a cancelled task is not one.
    pub polls: u64,
    /// `None` unless [`Measure::Time`] was asked for.
    pub timing: Option<Timing>,
}

/// How long polls took, by the real clock. A task's last poll includes dropping its future.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// The sum of the polls that have ended. Time spent waiting is no part of it.
    pub running: Duration,
    /// The longest of them, during which no other task could run.
    pub longest_poll: Duration,
}

#[derive(Default)]
pub(super) struct Meter {
    measure: Cell<Measure>,
    polls: Cell<u64>,
    timing: Cell<Option<Timing>>,
}

impl Meter {
    #[inline]
    pub(super) fn measure(&self) -> Measure {
        self.measure.get()
    }

    pub(super) fn set_measure(&self, measure: Measure) {
        self.measure.set(measure);
        if measure == Measure::Time {
            self.timing.update(|timing| Some(timing.unwrap_or_default()));
        }
    }

    pub(super) fn stats(&self) -> Stats {
        Stats { polls: self.polls.get(), timing: self.timing.get() }
    }

    /// Runs one turn of a task, which counts if it is a poll and not a cancellation.
    #[inline]
    pub(super) fn turn<R>(&self, is_poll: bool, turn: impl FnOnce() -> R) -> R {
        if is_poll {
            self.polls.update(|polls| polls + 1);
            if self.measure() == Measure::Time {
                cold_path();
                let start = Instant::now();
                let result = turn();
                self.add_time_since(start);
                return result;
            }
        } else {
            cold_path();
        }
        turn()
    }

    #[cold]
    fn add_time_since(&self, start: Instant) {
        let took = start.elapsed();
        let Timing { running, longest_poll } = self.timing.get().unwrap_or_default();
        let timing = Timing { running: running + took, longest_poll: longest_poll.max(took) };
        self.timing.set(Some(timing));
    }
}

impl Scheduler {
    /// Keeps at least these statistics of each task that is spawned from now on.
    ///
    /// [`Measure::Time`] also starts the timing in [`stats`](Self::stats), and any other stops it.
    ///
    /// ```
    /// let scheduler = coro_core::Scheduler::new();
    /// scheduler.measure(coro_core::task::Measure::Time);
    /// let task = scheduler.spawn(async {});
    /// scheduler.run();
    /// assert_eq!(task.stats().unwrap().polls, 1);
    /// assert!(scheduler.stats().timing.is_some());
    /// ```
    pub fn measure(&self, measure: Measure) {
        self.meter.set_measure(measure);
    }

    /// The totals of all its tasks, with the ended ones and the futures of `block_on`. Polls are
    /// always counted.
    ///
    /// ```
    /// let scheduler = coro_core::Scheduler::new();
    /// scheduler.block_on(async {});
    /// assert_eq!((scheduler.stats().polls, scheduler.stats().timing), (1, None));
    /// ```
    pub fn stats(&self) -> Stats {
        self.meter.stats()
    }
}
