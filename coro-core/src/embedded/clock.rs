//! The clock that a program supplies, and its readings.

use core::time::Duration;

/// A counter that never goes back, such as a count of SysTick interrupts.
///
/// Its methods may be called in a critical section, and must not use the timers themselves.
pub trait Clock {
    /// How fast it counts.
    const TICKS_PER_SECOND: u32;

    /// The present count. A narrower hardware counter must be widened, so that it never wraps.
    fn now(&self) -> Tick;

    /// Asks for a call of [`Timers::wake_due`](super::Timers::wake_due) at `deadline`, or as soon
    /// as possible if that has passed. It replaces the previous request.
    ///
    /// A clock that makes that call at every tick needs no alarm.
    fn set_alarm(&self, deadline: Tick) {
        let _ = deadline;
    }
}

/// A reading of a [`Clock`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
// A `u64`'s own alignment would pad every timer and every task that sleeps.
#[repr(Rust, packed(4))]
pub struct Tick(u64);

impl Tick {
    /// The reading `count` ticks after the clock's start.
    pub const fn new(count: u64) -> Self {
        Self(count)
    }

    /// Ticks since the clock's start.
    pub const fn count(self) -> u64 {
        self.0
    }

    /// The reading `ticks` later, or the last that there is.
    #[must_use]
    pub const fn after(self, ticks: u64) -> Self {
        Self(self.0.saturating_add(ticks))
    }
}

/// How often the count must rise before `duration` has surely passed.
// Inlined, a constant duration leaves no 64-bit division in the program.
#[inline(always)]
pub(super) fn ticks_to_outlast<C: Clock>(duration: Duration) -> u64 {
    const { assert!(C::TICKS_PER_SECOND > 0, "a clock must tick") };
    if duration.is_zero() {
        return 0;
    }
    let rate = u64::from(C::TICKS_PER_SECOND);
    let fraction = (u64::from(duration.subsec_nanos()) * rate).div_ceil(1_000_000_000);
    // The present tick may be all but over, so it does not count.
    duration.as_secs().saturating_mul(rate).saturating_add(fraction + 1)
}
