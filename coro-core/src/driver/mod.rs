//! The seam between the scheduler and the outside world: "sleep until woken".
//!
//! The scheduler calls [`Driver::turn`] between polls, and knows nothing of what is behind it.
//! The driver knows nothing of tasks: it calls wakers.

mod calendar;
mod clock;
#[cfg(feature = "blocking")]
mod holds;
#[cfg(feature = "net")]
mod io;
mod parker;
#[cfg(feature = "net")]
mod reactor;
#[cfg(feature = "net")]
mod readiness;
#[cfg(all(feature = "uring", target_os = "linux"))]
mod ring;
#[cfg(feature = "threads")]
mod shared_timers;
mod timers;

use core::time::Duration;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clock::Clock;
pub(crate) use clock::Moment;
#[cfg(feature = "blocking")]
pub(crate) use holds::ClockHold;
pub(crate) use parker::{Parker, Unparker};
#[cfg(feature = "net")]
pub(crate) use reactor::Reactor;
#[cfg(feature = "net")]
pub(crate) use readiness::{Direction, Readiness, Seat, Sighting};
#[cfg(all(feature = "uring", target_os = "linux"))]
pub(crate) use ring::Completions;
#[cfg(feature = "threads")]
pub(crate) use shared_timers::SharedTimers;
pub(crate) use timers::Timer;
use timers::Timers;

scoped_tls::scoped_thread_local!(static CURRENT: Driver);

/// How far a turn goes. Each kind fires the timers that are due.
#[derive(Clone, Copy)]
pub(crate) enum Turn {
    /// No further, so it makes no system call.
    TimersOnly,
    /// It also takes in the I/O that is ready now.
    Glance,
    /// It sleeps until there may be something to do.
    Sleep,
}

pub(crate) struct Driver {
    parker: Parker,
    pub(crate) clock: Clock,
    timers: Timers,
    #[cfg(feature = "blocking")]
    holds: holds::Holds,
    #[cfg(feature = "net")]
    io: io::Io,
    #[cfg(all(feature = "uring", target_os = "linux"))]
    ring: ring::LazyRing,
}

impl Driver {
    pub(crate) fn new() -> Self {
        Self {
            parker: Parker::default(),
            clock: Clock::new(),
            timers: Timers::new(),
            #[cfg(feature = "blocking")]
            holds: Default::default(),
            #[cfg(feature = "net")]
            io: io::Io::Own(Default::default()),
            #[cfg(all(feature = "uring", target_os = "linux"))]
            ring: Default::default(),
        }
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

    /// Whether this thread has entered a driver that shares its timers, as a pool's workers do.
    #[cfg(feature = "threads")]
    pub(crate) fn is_in_pool() -> bool {
        Self::with_current(|driver| driver.timers.shared.is_some()) == Some(true)
    }

    /// Wakes whatever is due. It may return without having woken anything.
    pub(crate) fn turn(&self, turn: Turn) {
        match turn {
            Turn::TimersOnly => {}
            Turn::Glance => _ = self.glance(),
            Turn::Sleep => match self.timers.earliest() {
                #[cfg(feature = "blocking")]
                Some(_) if self.clock.is_paused() && self.wait_for_holds() => {}
                // If nothing can happen until then, a virtual clock skips the wait.
                Some(deadline) if self.clock.is_paused() => {
                    if !self.glance() {
                        return self.stop_clock_at(deadline);
                    }
                }
                deadline => {
                    self.sleep(deadline.map(|deadline| wait_between(self.clock.now(), deadline)))
                }
            },
        }
        if self.timers.in_use() {
            self.timers.fire_until(self.clock.now());
        }
    }

    /// Pauses the clock, moves it forward to `moment`, and fires the timers on the way.
    pub(crate) fn stop_clock_at(&self, moment: Moment) {
        self.clock.stop_at(moment);
        self.timers.fire_until(self.clock.now());
    }
}

/// Rounded up to a millisecond, so that a crowd of timers does not wake the thread for each.
fn wait_between(now: Moment, deadline: Moment) -> Duration {
    let left = deadline.since(now).unwrap_or_default();
    Duration::from_nanos_u128(left.as_nanos().next_multiple_of(1_000_000))
}

/// With `net`, these are in `io.rs`.
#[cfg(not(feature = "net"))]
impl Driver {
    fn sleep(&self, limit: Option<Duration>) {
        self.parker.park(limit);
    }

    fn glance(&self) -> bool {
        false
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        #[cfg(feature = "threads")]
        if self.timers.shared.is_some() {
            return;
        }
        // A sleep that has moved elsewhere would otherwise wait for ever on this driver.
        self.timers.fire_until(Moment::NEVER);
    }
}

/// Ignores poison: no lock in this crate is held across a step that could be left half done.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
