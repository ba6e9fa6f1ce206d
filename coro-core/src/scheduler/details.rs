//! A task's name and statistics. Only a task that has either makes room for them.

use core::task::Poll;
use std::string::String;

use super::Scheduler;
use super::levels::Priority;
#[cfg(feature = "blocking")]
use super::relay::Remote;
use super::stats::{Measure, Meter, Stats};
use super::task::{ABORTED, DETAILED, Extra, Task};

/// How to spawn a task.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(crate) priority: Priority,
    pub(crate) name: Option<String>,
    pub(crate) measure: Measure,
}

/// They last as long as the task's memory, so any thread may drop them.
pub(crate) struct Details {
    name: Option<String>,
    meter: Meter,
    /// What a relay stands for. Weak, so that only its future keeps the work's result.
    #[cfg(feature = "blocking")]
    remote: Option<std::sync::Weak<dyn Remote>>,
}

impl Details {
    /// `None` if there is nothing to keep.
    #[inline]
    pub(super) fn new(name: Option<String>, measure: Measure) -> Option<Self> {
        (name.is_some() || measure != Measure::Nothing).then(|| Self::with(name, measure))
    }

    fn with(name: Option<String>, measure: Measure) -> Self {
        let meter = Meter::default();
        meter.set_measure(measure);
        Self {
            name,
            meter,
            #[cfg(feature = "blocking")]
            remote: None,
        }
    }

    #[cfg(feature = "blocking")]
    pub(super) fn of_relay(remote: &std::sync::Arc<dyn Remote>, measure: Measure) -> Self {
        Self { remote: Some(std::sync::Arc::downgrade(remote)), ..Self::with(None, measure) }
    }

    /// Cancels the work behind a relay. `false` if it is too late, and the task is to keep its result.
    #[cfg(feature = "blocking")]
    pub(super) fn try_cancel(&self) -> bool {
        self.remote
            .as_ref()
            .is_none_or(|remote| remote.upgrade().is_some_and(|work| work.try_cancel()))
    }

    /// Reads those of the task whose code is running, if it has any.
    pub(crate) fn of_running<R>(read: impl FnOnce(&Self) -> Option<R>) -> Option<R> {
        let task = Scheduler::with_running(|scheduler| scheduler.home.detailed.borrow().clone())??;
        read(task.details()?)
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(crate) fn stats(&self) -> Option<Stats> {
        (self.meter.measure() != Measure::Nothing).then(|| self.meter.stats())
    }
}

impl Extra for Details {
    const FLAG: u8 = DETAILED;

    fn around(task: &Task, turn: impl FnOnce() -> Poll<()>) -> Poll<()> {
        let task = task.reference();
        let details = task.details().expect("the flag is set");
        task.home().detailed.replace(Some(task.clone()));
        let poll = details.meter.turn(!task.header().has(ABORTED), turn);
        task.home().detailed.take();
        poll
    }
}
