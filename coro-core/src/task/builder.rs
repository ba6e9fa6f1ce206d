//! Spawning a task with a name, a priority or statistics.

use std::string::String;

use crate::scheduler::{JoinHandle, Measure, Options, Priority, Scheduler};

/// Sets a task up before it is spawned.
///
/// ```
/// use coro_core::task::{Builder, Measure, Priority};
///
/// let builder = Builder::new().name("audio").priority(Priority::High).measure(Measure::Time);
/// let mut audio = builder.spawn(async { 440 });
/// assert_eq!(coro_core::block_on(&mut audio).unwrap(), 440);
/// assert_eq!(audio.name(), Some("audio"));
/// assert_eq!(audio.stats().unwrap().polls, 1);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "a builder does nothing until it spawns"]
pub struct Builder(Options);

impl Builder {
    /// Starts from what [`spawn`](crate::spawn) does. Nothing is inherited from the calling task.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the task, for [`JoinHandle::name`], [`task::name`](super::name), dumps and recordings.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self(Options { name: Some(name.into()), ..self.0 })
    }

    /// Sets the task's level, for its whole life.
    pub fn priority(self, priority: Priority) -> Self {
        Self(Options { priority, ..self.0 })
    }

    /// Keeps statistics, for [`JoinHandle::stats`] and [`task::stats`](super::stats).
    /// [`Scheduler::measure`] may ask for more.
    pub fn measure(self, measure: Measure) -> Self {
        Self(Options { measure, ..self.0 })
    }

    /// Adds the task to the [current](Scheduler::with_current) scheduler.
    #[inline]
    pub fn spawn<F>(self, future: F) -> JoinHandle<F::Output>
    where
        F: IntoFuture<IntoFuture: 'static, Output: 'static>,
    {
        let future = &mut Some(future);
        Scheduler::with_current(|scheduler| scheduler.spawn_with(self.0, future))
    }

    /// Adds the task to `scheduler`.
    #[inline]
    pub fn spawn_on<F>(self, future: F, scheduler: &Scheduler) -> JoinHandle<F::Output>
    where
        F: IntoFuture<IntoFuture: 'static, Output: 'static>,
    {
        let future = &mut Some(future);
        scheduler.spawn_with(self.0, future)
    }
}
