//! Counting and timing polls, for a task or for a whole scheduler.

use core::cell::Cell;
use core::time::Duration;
use std::time::Instant;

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

    #[inline]
    pub(super) fn count_poll(&self) {
        self.polls.update(|polls| polls + 1);
    }

    /// Runs one turn of a task, which counts if it is a poll and not a cancellation.
    pub(super) fn record<R>(&self, is_poll: bool, turn: impl FnOnce() -> R) -> R {
        self.polls.update(|polls| polls + u64::from(is_poll));
        let start = (is_poll && self.measure() == Measure::Time).then(Instant::now);
        let result = turn();
        if let Some(took) = start.map(|start| start.elapsed()) {
            let Timing { running, longest_poll } = self.timing.get().unwrap_or_default();
            self.timing.set(Some(Timing {
                running: running + took,
                longest_poll: longest_poll.max(took),
            }));
        }
        result
    }
}
