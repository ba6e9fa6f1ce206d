//! A scheduler's clock: the system's, until it is paused.

use core::cell::Cell;
use core::time::Duration;
use std::sync::LazyLock;
use std::time::Instant;

pub(crate) static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Nanoseconds from when the process first read the clock. Unlike an `Instant`, it can saturate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Moment(pub(crate) i64);

impl Moment {
    /// As far as a clock goes: 292 years on.
    const LAST: Self = Self(i64::MAX - 1);
    pub(crate) const NEVER: Self = Self(i64::MAX);

    /// The system's time, whatever any scheduler's clock says.
    pub(crate) fn real() -> Self {
        Self(0).after(ORIGIN.elapsed())
    }

    #[inline]
    pub(crate) fn after(self, duration: Duration) -> Self {
        let nanos = u64::try_from(duration.as_nanos()).unwrap_or(u64::MAX);
        Self(self.0.saturating_add_unsigned(nanos))
    }

    /// `None` if `earlier` is later.
    pub(crate) fn since(self, earlier: Self) -> Option<Duration> {
        (earlier <= self).then(|| Duration::from_nanos(self.0.abs_diff(earlier.0)))
    }
}

/// It never goes back.
#[derive(Default)]
pub(crate) struct Clock {
    paused_at: Cell<Option<Moment>>,
    /// The nanoseconds by which pauses have left it ahead of the system's clock.
    offset: Cell<i64>,
}

impl Clock {
    pub(crate) fn now(&self) -> Moment {
        let running = || Moment(Moment::real().0.saturating_add(self.offset.get()));
        self.paused_at.get().unwrap_or_else(running).min(Moment::LAST)
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.paused_at.get().is_some()
    }

    /// Stops the clock at `moment`, or where it is if that is later.
    pub(super) fn stop_at(&self, moment: Moment) {
        self.paused_at.set(Some(moment.max(self.now())));
    }

    pub(crate) fn resume(&self) {
        self.offset.set(self.now().0 - Moment::real().0);
        self.paused_at.set(None);
    }
}
