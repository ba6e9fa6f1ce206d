//! A blocking closure, from the queue to its handle.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};

use super::join::{JoinHandle, Joinable, Output};
use crate::contain::contain_panic;
use crate::driver::{ClockHold, Driver, lock};
use crate::scheduler::current::drop_default;
use crate::scheduler::remote::Remote;
use crate::{JoinError, Scheduler, async_fn, await_task};

/// Runs `closure` on a thread where it may block: for computing, files and name lookup.
///
/// It starts at once, inside or outside [`block_on`](crate::block_on). Threads are started as
/// needed, up to 512; further closures wait in order, and a thread ends after ten idle seconds.
///
/// The handle belongs to the [current](Scheduler::with_current) scheduler, and learns of the
/// closure's result or panic when that scheduler next runs. Until then [`run`](crate::run) does not
/// return, and a [paused](crate::time::pause) clock does not jump.
///
/// ```
/// let sum = coro_core::spawn_blocking(|| (1..=100).sum::<u32>());
/// assert_eq!(coro_core::block_on(sum).unwrap(), 5050);
/// ```
///
/// # Cancellation
///
/// Dropping the handle or the scheduler lets the closure run on, though not past the end of the
/// process. [`abort`](crate::JoinHandle::abort) cancels it only if it has not started.
///
/// # Panics
///
/// In a pool's task, which needs [`threads::spawn_blocking`](super::spawn_blocking). Also if there
/// is no thread for the closure and the system refuses to start one.
pub fn spawn_blocking<T: Send + 'static>(
    closure: impl FnOnce() -> T + Send + 'static,
) -> crate::JoinHandle<T> {
    Scheduler::with_current(|scheduler| {
        // Entered, so that the closure holds its clock even if it is not running.
        let handle = scheduler.driver().enter(|| super::spawn_blocking(closure));
        scheduler.spawn_remote(handle.0.clone(), blocking_closure(handle))
    })
}

/// The task that stands for a closure on the scheduler.
#[async_fn]
fn blocking_closure<T>(handle: JoinHandle<T>) -> T {
    // It is never a cancellation: the abort that cancels the closure cancels this task too.
    await_task!(handle).unwrap_or_else(|error| resume_unwind(error.into_panic()))
}

/// A job of any type, as the queue holds it.
pub(super) trait Run: Send + Sync {
    /// Never panics.
    fn run(self: Arc<Self>);
}

pub(super) struct Job<C, T> {
    /// Whoever takes this sends the result: a thread that runs it, or an abort.
    unstarted: Mutex<Option<(C, Option<ClockHold>)>>,
    output: Output<T>,
}

impl<C, T> Job<C, T> {
    pub(super) fn new(closure: C) -> Arc<Self> {
        let hold = Driver::with_current(Driver::hold_clock).flatten();
        Arc::new(Self { unstarted: Mutex::new(Some((closure, hold))), output: Output::new() })
    }

    /// Does nothing, and gives `false`, if the closure has been taken.
    fn finish(&self, consume: impl FnOnce(C) -> Result<T, JoinError>) -> bool {
        let Some((closure, hold)) = lock(&self.unstarted).take() else { return false };
        contain_panic(|| self.output.send(consume(closure)));
        // Only after the wake, or the clock could jump in between.
        drop(hold);
        true
    }
}

impl<C: FnOnce() -> T + Send, T: Send> Run for Job<C, T> {
    fn run(self: Arc<Self>) {
        self.finish(|closure| {
            let result = catch_unwind(AssertUnwindSafe(closure));
            // The next closure on this thread must not inherit its tasks or its clock.
            contain_panic(drop_default);
            result.map_err(JoinError::panicked)
        });
        // The destructor of a result that nobody wanted may have made another.
        contain_panic(drop_default);
    }
}

impl<C: Send, T: Send> Remote for Job<C, T> {
    fn try_cancel(self: Arc<Self>) -> bool {
        self.finish(|closure| {
            contain_panic(|| drop(closure));
            Err(JoinError::cancelled())
        })
    }
}

impl<C: Send, T: Send> Joinable<T> for Job<C, T> {
    fn output(&self) -> &Output<T> {
        &self.output
    }
}
