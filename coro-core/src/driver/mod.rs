//! The seam between the scheduler and the outside world: "sleep until woken".
//!
//! The scheduler calls [`Driver::turn`] once a batch of polls, and knows nothing of what is behind
//! it. The driver knows nothing of tasks: it calls wakers.

mod parker;
mod timers;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use parker::Parker;
pub(crate) use parker::Unparker;
use timers::Timers;
pub(crate) use timers::{Moment, Timer};

scoped_tls::scoped_thread_local!(static CURRENT: Driver);

/// How long a turn may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Patience {
    /// Tasks are ready: do not sleep.
    None,
    /// Sleep until there may be something to do.
    UntilWoken,
}

pub(crate) struct Driver {
    parker: Parker,
    timers: Arc<Timers>,
}

impl Driver {
    pub(crate) fn new() -> Self {
        Self { parker: Parker::default(), timers: Arc::default() }
    }

    /// What another thread uses to cut a turn short.
    pub(crate) fn unparker(&self) -> Unparker {
        self.parker.unparker()
    }

    /// Runs `body` with this as the driver that futures register with.
    pub(crate) fn enter<R>(&self, body: impl FnOnce() -> R) -> R {
        CURRENT.set(self, body)
    }

    /// Lends the driver that this thread has entered, if any.
    pub(crate) fn with_current<R>(body: impl FnOnce(&Self) -> R) -> Option<R> {
        CURRENT.is_set().then(|| CURRENT.with(body))
    }

    /// Wakes whatever is due. It may return without having woken anything.
    pub(crate) fn turn(&self, patience: Patience) {
        if patience == Patience::UntilWoken {
            self.parker.park(self.timers.time_to_next());
        }
        self.timers.fire_due();
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // A sleep that has moved elsewhere would otherwise wait for ever on this driver.
        self.timers.fire_until(Moment::NEVER);
    }
}

/// Ignores poison: no lock in this crate is held across a step that could be left half done.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
