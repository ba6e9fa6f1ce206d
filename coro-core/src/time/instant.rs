//! A point in time that follows the virtual clock.

use core::ops::{Add, AddAssign, Sub, SubAssign};
use core::time::Duration;

use crate::driver::{Moment, ORIGIN};

/// Like [`std::time::Instant`], but read from the current scheduler's clock, which can be
/// [paused](super::pause).
///
/// It reaches 292 years either side of the program's start. Adding more gives a time that never
/// comes, where std's would panic.
///
/// ```
/// use coro_core::time::Instant;
///
/// let now = std::time::Instant::now();
/// assert_eq!(Instant::from_std(now).into_std(), now);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instant(pub(super) Moment);

impl Instant {
    /// The time on the clock of the [current](crate::Scheduler::with_current) scheduler.
    pub fn now() -> Self {
        Self(super::clock::now())
    }

    /// The same point in time as `instant`.
    pub fn from_std(instant: std::time::Instant) -> Self {
        match instant.checked_duration_since(*ORIGIN) {
            Some(later) => Self(Moment(0)) + later,
            None => {
                Self(Moment(0)).checked_sub(*ORIGIN - instant).unwrap_or(Self(Moment(i64::MIN)))
            }
        }
    }

    /// The same point in time, as std's type.
    pub fn into_std(self) -> std::time::Instant {
        self.to_std().expect("`checked_sub` makes no instant that std cannot express")
    }

    fn to_std(self) -> Option<std::time::Instant> {
        let distance = Duration::from_nanos(self.0.0.unsigned_abs());
        if self.0.0 < 0 { ORIGIN.checked_sub(distance) } else { ORIGIN.checked_add(distance) }
    }

    /// The time since this instant, or zero if it is yet to come.
    pub fn elapsed(&self) -> Duration {
        Self::now() - *self
    }

    /// The time from `earlier` to this instant, or zero if `earlier` is later.
    pub fn duration_since(&self, earlier: Self) -> Duration {
        self.saturating_duration_since(earlier)
    }

    /// The time from `earlier` to this instant, or `None` if `earlier` is later.
    pub fn checked_duration_since(&self, earlier: Self) -> Option<Duration> {
        self.0.since(earlier.0)
    }

    /// The same as [`duration_since`](Self::duration_since).
    pub fn saturating_duration_since(&self, earlier: Self) -> Duration {
        self.checked_duration_since(earlier).unwrap_or_default()
    }

    /// The instant `duration` later, or `None` if that is out of range.
    pub fn checked_add(&self, duration: Duration) -> Option<Self> {
        Some(*self + duration).filter(|later| *later - *self == duration)
    }

    /// The instant `duration` earlier, or `None` if that is out of range.
    pub fn checked_sub(&self, duration: Duration) -> Option<Self> {
        let nanos = self.0.0.checked_sub_unsigned(duration.as_nanos().try_into().ok()?)?;
        Some(Self(Moment(nanos))).filter(|earlier| earlier.to_std().is_some())
    }
}

impl From<std::time::Instant> for Instant {
    fn from(instant: std::time::Instant) -> Self {
        Self::from_std(instant)
    }
}

impl From<Instant> for std::time::Instant {
    fn from(instant: Instant) -> Self {
        instant.into_std()
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    #[inline]
    fn add(self, duration: Duration) -> Self {
        Self(self.0.after(duration))
    }
}

impl AddAssign<Duration> for Instant {
    fn add_assign(&mut self, duration: Duration) {
        *self = *self + duration;
    }
}

impl Sub<Duration> for Instant {
    type Output = Self;

    #[track_caller]
    fn sub(self, duration: Duration) -> Self {
        self.checked_sub(duration).expect("overflow when subtracting a duration from an instant")
    }
}

impl SubAssign<Duration> for Instant {
    #[track_caller]
    fn sub_assign(&mut self, duration: Duration) {
        *self = *self - duration;
    }
}

impl Sub for Instant {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        self.duration_since(earlier)
    }
}
