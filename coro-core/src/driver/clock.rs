//! A scheduler's clock: the system's, until it is paused.

use core::cell::Cell;
use core::time::Duration;
use std::sync::LazyLock;
use std::time::Instant;

static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Nanoseconds from when the process first read the clock. Unlike an `Instant`, it can saturate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Moment(pub(super) i64);

impl Moment {
    pub(super) const FIRST: Self = Self(i64::MIN);
    /// As far as a clock goes: 292 years on.
    const LAST: Self = Self(i64::MAX - 1);
    pub(crate) const NEVER: Self = Self(i64::MAX);

    /// The system's time, whatever any scheduler's clock says.
    pub(crate) fn real() -> Self {
        Self(0).after(ORIGIN.elapsed())
    }

    pub(crate) fn from_std(instant: Instant) -> Self {
        match instant.checked_duration_since(*ORIGIN) {
            Some(later) => Self(0).after(later),
            None => Self(0).before(*ORIGIN - instant).unwrap_or(Self::FIRST),
        }
    }

    /// `None` if it is earlier than the system can express.
    pub(crate) fn to_std(self) -> Option<Instant> {
        let distance = Duration::from_nanos(self.0.unsigned_abs());
        if self.0 < 0 { ORIGIN.checked_sub(distance) } else { ORIGIN.checked_add(distance) }
    }

    #[inline]
    pub(crate) fn after(self, duration: Duration) -> Self {
        let nanos = u64::try_from(duration.as_nanos()).unwrap_or(u64::MAX);
        Self(self.0.saturating_add_unsigned(nanos))
    }

    pub(crate) fn before(self, duration: Duration) -> Option<Self> {
        self.0.checked_sub_unsigned(duration.as_nanos().try_into().ok()?).map(Self)
    }

    /// `None` if `earlier` is later.
    pub(crate) fn since(self, earlier: Self) -> Option<Duration> {
        (earlier <= self).then(|| Duration::from_nanos(self.0.abs_diff(earlier.0)))
    }
}

#[derive(Clone, Copy)]
enum State {
    /// `lead` is the nanoseconds by which pauses have left it ahead of the system's clock.
    Running {
        lead: i64,
    },
    Paused {
        at: Moment,
    },
}

/// It never goes back.
pub(crate) struct Clock(Cell<State>);

impl Clock {
    pub(super) fn new() -> Self {
        Self(Cell::new(State::Running { lead: 0 }))
    }

    pub(crate) fn now(&self) -> Moment {
        match self.0.get() {
            State::Running { lead } => {
                Moment(Moment::real().0.saturating_add(lead)).min(Moment::LAST)
            }
            State::Paused { at } => at,
        }
    }

    pub(crate) fn is_paused(&self) -> bool {
        matches!(self.0.get(), State::Paused { .. })
    }

    /// Stops the clock at `moment`, or where it is if that is later.
    pub(super) fn stop_at(&self, moment: Moment) {
        self.0.set(State::Paused { at: moment.clamp(self.now(), Moment::LAST) });
    }

    pub(crate) fn resume(&self) {
        self.0.set(State::Running { lead: self.now().0 - Moment::real().0 });
    }
}
