//! The virtual clock.

use core::cell::Cell;
use core::time::Duration;

use crate::driver::Moment;
use crate::{Scheduler, async_fn, yield_now};

std::thread_local! {
    /// Until this is set, every clock on the thread is the system's, and reading the time need not
    /// find a scheduler, or make the default one.
    static EVER_PAUSED: Cell<bool> = const { Cell::new(false) };
}

/// The time on the current scheduler's clock.
pub(super) fn now() -> Moment {
    match EVER_PAUSED.get() {
        true => Scheduler::with_current(|scheduler| scheduler.driver().clock.now()),
        false => Moment::real(),
    }
}

fn is_paused() -> bool {
    Scheduler::with_current(|scheduler| scheduler.driver().clock.is_paused())
}

fn stop_at(moment: Moment) {
    Scheduler::with_current(|scheduler| scheduler.driver().stop_clock_at(moment));
}

/// Stops the clock of the [current](Scheduler::with_current) scheduler, and of no other.
///
/// From now on it moves only by [`advance`], or when no task is ready: then it jumps to the next
/// deadline. So timers take no real time, and a run goes the same way every time. Before it
/// jumps, the clock waits for this scheduler's `spawn_blocking` closures and `uring` files, but for
/// no other thread.
///
/// ```
/// use coro_core::time::{self, Duration, Instant};
///
/// time::pause();
/// let start = Instant::now();
/// coro_core::block_on(time::sleep(Duration::from_secs(3_600)));
/// assert_eq!(start.elapsed(), Duration::from_secs(3_600));
/// ```
///
/// # Panics
///
/// If the clock is already paused.
#[track_caller]
pub fn pause() {
    assert!(!is_paused(), "cannot `pause` time: this scheduler's clock is already paused");
    EVER_PAUSED.set(true);
    crate::future::coop::restart();
    stop_at(now());
}

/// Lets a [paused](pause) clock run at real speed again, from the time that it shows.
///
/// # Panics
///
/// If the clock is not paused.
#[track_caller]
pub fn resume() {
    assert!(is_paused(), "cannot `resume` time: this scheduler's clock is not paused");
    Scheduler::with_current(|scheduler| scheduler.driver().clock.resume());
}

/// Moves a [paused](pause) clock forward in one jump, and gives the tasks that this wakes a turn.
///
/// They all see the time after the jump. To stop at each deadline on the way, [`sleep`] instead.
///
/// ```
/// use coro_core::time::{self, Duration};
/// use coro_core::{block_on, spawn};
///
/// time::pause();
/// let nap = spawn(time::sleep(Duration::from_secs(10)));
/// block_on(time::advance(Duration::from_secs(9)));
/// assert!(!nap.is_finished());
/// block_on(time::advance(Duration::from_secs(1)));
/// assert!(nap.is_finished());
/// ```
///
/// # Cancellation
///
/// The clock moves at the first poll, and stays moved.
///
/// # Panics
///
/// The future panics if the clock is not paused.
///
/// [`sleep`]: super::sleep()
#[async_fn]
pub fn advance(duration: Duration) {
    assert!(is_paused(), "cannot `advance` time: call `time::pause` on this scheduler first");
    stop_at(now().after(duration));
    yield_now!();
}
