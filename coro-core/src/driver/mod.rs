//! The seam between the scheduler and the outside world: "sleep until woken".
//!
//! The scheduler calls [`Driver::turn`] between polls, and knows nothing of what is behind it.
//! The driver knows nothing of tasks: it calls wakers.

mod clock;
mod parker;
#[cfg(feature = "net")]
mod reactor;
#[cfg(feature = "net")]
mod readiness;
#[cfg(all(feature = "uring", target_os = "linux"))]
mod ring;
#[cfg(feature = "threads")]
mod shared_timers;
mod tick;
mod timer_queue;
mod timers;
#[cfg(feature = "net")]
mod waiters;

use core::cell::RefCell;
use core::time::Duration;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clock::Clock;
pub(crate) use clock::{Moment, ORIGIN};
pub(crate) use parker::*;
#[cfg(all(feature = "uring", target_os = "linux"))]
pub(crate) use ring::Completions;
#[cfg(feature = "threads")]
pub(crate) use shared_timers::SharedTimers;
use tick::Tick;
pub(crate) use timers::Timer;
use timers::Timers;
#[cfg(feature = "net")]
pub(crate) use {reactor::*, readiness::*, waiters::*};

scoped_tls::scoped_thread_local!(static CURRENT: Driver);

/// How far a turn goes. Each kind fires the timers that are due.
#[derive(Clone, Copy)]
pub(crate) enum Turn {
    /// No further, so it makes no system call.
    TimersOnly,
    /// It also polls for I/O, without blocking.
    NonBlocking,
    /// It sleeps until there may be something to do.
    Sleep,
}

#[derive(Default)]
pub(crate) struct Driver {
    parker: Parker,
    pub(crate) clock: Clock,
    timers: Timers,
    tick: RefCell<Option<Tick>>,
    /// Made for the first socket, unless it is a pool's.
    #[cfg(feature = "net")]
    reactor: core::cell::OnceCell<std::sync::Arc<Reactor>>,
    /// Set up for the first socket or file.
    #[cfg(all(feature = "uring", target_os = "linux"))]
    ring: core::cell::OnceCell<std::rc::Rc<dyn Completions>>,
}

impl Driver {
    pub(crate) fn new() -> Self {
        Self::default()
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
        Self::with_current(|driver| driver.timers.is_shared()) == Some(true)
    }

    /// `None` on a pool's worker, whose clock cannot be paused.
    #[cfg(feature = "blocking")]
    pub(crate) fn hold_clock(&self) -> Option<ClockHold> {
        (!self.timers.is_shared()).then(|| ClockHold::new(&self.parker))
    }

    /// Wakes whatever is due. It may return without having woken anything.
    pub(crate) fn turn(&self, turn: Turn) {
        match turn {
            Turn::TimersOnly => {}
            Turn::NonBlocking => _ = self.poll_events(),
            Turn::Sleep => match self.timers.earliest() {
                Some(_) if self.clock.is_paused() && self.is_clock_held() => self.sleep(None),
                // If nothing can happen until then, a virtual clock skips the wait.
                Some(deadline) if self.clock.is_paused() => {
                    if !self.poll_events() {
                        return self.stop_clock_at(deadline);
                    }
                }
                deadline => {
                    self.sleep(deadline.map(|deadline| wait_between(self.clock.now(), deadline)))
                }
            },
        }
        if self.timers.in_use.get() {
            self.timers.fire_until(self.clock.now());
        }
    }

    /// Sleeps until I/O, an unpark or `limit`.
    fn sleep(&self, limit: Option<Duration>) {
        #[cfg(all(feature = "uring", target_os = "linux"))]
        if let (Some(ring), Some(reactor)) = (self.ring.get(), self.reactor.get()) {
            return self.parker.park_in(reactor, limit, |limit| ring.sleep(reactor, limit));
        }
        #[cfg(feature = "net")]
        if let Some(reactor) = self.reactor.get() {
            return self.parker.park_in(reactor, limit, |limit| _ = reactor.turn(limit));
        }
        self.parker.park(limit);
    }

    /// Polls for I/O without blocking, and says whether there may have been any.
    fn poll_events(&self) -> bool {
        let had_events = [
            #[cfg(feature = "net")]
            self.reactor.get().is_some_and(|reactor| reactor.poll_events()),
            #[cfg(all(feature = "uring", target_os = "linux"))]
            self.ring.get().is_some_and(|ring| ring.poll_events()),
        ];
        had_events.contains(&true)
    }

    /// Whether local work is under way, which takes no time on a paused clock.
    fn is_clock_held(&self) -> bool {
        #[cfg(all(feature = "uring", target_os = "linux"))]
        if self.ring.get().is_some_and(|ring| ring.has_file_operations()) {
            return true;
        }
        self.parker.expects_wake()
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

impl Drop for Driver {
    fn drop(&mut self) {
        // A socket may outlive the scheduler, and keep the `Rc`.
        #[cfg(all(feature = "uring", target_os = "linux"))]
        if let Some(ring) = self.ring.get() {
            ring.close();
        }
        if !self.timers.is_shared() {
            // A sleep that has moved elsewhere would otherwise wait for ever on this driver.
            self.timers.fire_until(Moment::NEVER);
        }
    }
}

/// Ignores poison: no lock in this crate is held across a step that could be left half done.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
