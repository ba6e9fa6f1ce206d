//! Ticks at a steady rate.

use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll, ready};
use core::time::Duration;

use super::{Instant, Sleep, sleep_until};

/// A tick that is no later than this is not missed: no thread wakes exactly on time.
const TOLERANCE: Duration = Duration::from_millis(5);

/// Ticks now, and then once every `period`. Unlike a sleep in a loop, it does not drift by the
/// time spent between ticks.
///
/// With a period of zero a tick is always due. With [`Duration::MAX`] there is only the first.
///
/// ```
/// use coro_core::time::{self, Duration, Instant};
///
/// time::pause();
/// coro_core::block_on(async {
///     let start = Instant::now();
///     let mut seconds = time::interval(Duration::from_secs(1));
///     for second in 0..3 {
///         seconds.tick().await;
///         assert_eq!(start.elapsed(), Duration::from_secs(second));
///         time::sleep(Duration::from_millis(300)).await;
///     }
/// });
/// ```
pub fn interval(period: Duration) -> Interval {
    interval_at(Instant::now(), period)
}

/// Like [`interval`], but the first tick is at `start`, which is our [`Instant`] or std's.
pub fn interval_at(start: impl Into<Instant>, period: Duration) -> Interval {
    Interval { next: sleep_until(start), period, missed: MissedTickBehavior::default() }
}

/// What an [`Interval`] does after a tick that is taken more than 5 ms late.
///
/// The examples have a period of 10 s, and the tick that was due at 10 s is taken at 35 s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MissedTickBehavior {
    /// Catches up: two more ticks at once, then 40 s, 50 s.
    #[default]
    Burst,
    /// Counts afresh from the late tick: 45 s, 55 s.
    Delay,
    /// Leaves out the ticks that were missed: 40 s, 50 s.
    Skip,
}

impl MissedTickBehavior {
    fn tick_after(self, due: Instant, period: Duration) -> Instant {
        let late = if self == Self::Burst { Duration::ZERO } else { due.elapsed() };
        let into_period = match self {
            _ if late <= TOLERANCE => return due + period,
            Self::Skip => late.as_nanos().checked_rem(period.as_nanos()).unwrap_or(0),
            Self::Burst | Self::Delay => 0,
        };
        due + (late - Duration::from_nanos_u128(into_period)) + period
    }
}

/// The ticks of [`interval`].
#[derive(Debug)]
pub struct Interval {
    next: Sleep,
    period: Duration,
    missed: MissedTickBehavior,
}

impl Interval {
    /// Waits for the next tick, and gives the time at which it was due.
    ///
    /// # Cancellation
    ///
    /// No tick is lost: the next call waits for the same one.
    ///
    /// # Panics
    ///
    /// As [`sleep`](super::sleep()) does.
    pub fn tick(&mut self) -> impl Future<Output = Instant> + Unpin {
        poll_fn(|cx| self.poll_tick(cx))
    }

    /// Takes a tick if one is due. Otherwise the waker in `cx` is called when one is.
    pub fn poll_tick(&mut self, cx: &mut Context<'_>) -> Poll<Instant> {
        ready!(Pin::new(&mut self.next).poll(cx));
        let due = self.next.deadline();
        self.next = sleep_until(self.missed.tick_after(due, self.period));
        Poll::Ready(due)
    }

    /// Puts the next tick one period from now.
    pub fn reset(&mut self) {
        self.reset_after(self.period);
    }

    /// Makes the next tick due now.
    pub fn reset_immediately(&mut self) {
        self.reset_after(Duration::ZERO);
    }

    /// Puts the next tick `after` from now.
    pub fn reset_after(&mut self, after: Duration) {
        self.reset_at(Instant::now() + after);
    }

    /// Puts the next tick at `deadline`.
    pub fn reset_at(&mut self, deadline: impl Into<Instant>) {
        self.next.reset(deadline);
    }

    /// The time between ticks.
    pub fn period(&self) -> Duration {
        self.period
    }

    /// What happens after a late tick.
    pub fn missed_tick_behavior(&self) -> MissedTickBehavior {
        self.missed
    }

    /// Chooses what happens after a late tick.
    pub fn set_missed_tick_behavior(&mut self, behavior: MissedTickBehavior) {
        self.missed = behavior;
    }
}
