//! What keeps `select!` fair: a random start, and telling a branch that yields from one that waits.

use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use core::task::{Context, Poll};

#[cfg(feature = "std")]
use crate::budget;

/// Calls `action` with the seed, and the flag that `yield_now` raises. Each thread has its own.
#[cfg(feature = "std")]
fn with<R>(action: impl FnOnce(&AtomicU32, &AtomicBool) -> R) -> R {
    std::thread_local!(static STATE: (AtomicU32, AtomicBool) = Default::default());
    STATE.with(|(seed, yielded)| action(seed, yielded))
}

#[cfg(not(feature = "std"))]
fn with<R>(action: impl FnOnce(&AtomicU32, &AtomicBool) -> R) -> R {
    static SEED: AtomicU32 = AtomicU32::new(0);
    static YIELDED: AtomicBool = AtomicBool::new(false);
    action(&SEED, &YIELDED)
}

/// An index below `count`, which is not zero. The sequence is the same in each run.
pub(super) fn random_below(count: usize) -> usize {
    with(|seed, _| {
        // The high bits of a linear congruential generator. A counter would keep step with a loop.
        let next = seed.load(Relaxed).wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        seed.store(next, Relaxed);
        (next >> 16) as usize % count
    })
}

/// Starts the sequence again, so that a run on the virtual clock does not depend on earlier ones.
#[cfg(feature = "std")]
pub(crate) fn restart() {
    with(|seed, _| seed.store(0, Relaxed));
}

/// Lets the other tasks run before an operation that may well be ready.
#[cfg(feature = "embedded")]
pub(crate) fn yield_now<T>(cx: &Context<'_>) -> Poll<T> {
    cx.waker().wake_by_ref();
    with(|_, yielded| yielded.store(true, Relaxed));
    Poll::Pending
}

/// Gives `None`, and wakes the task, if `poll` is pending with a yield or a spent budget.
pub(super) fn detect_yield<T>(
    cx: &mut Context<'_>,
    poll: impl FnOnce(&mut Context<'_>) -> Poll<T>,
) -> Option<Poll<T>> {
    with(|_, yielded| {
        // An enclosing `select!` must still see what happened before this one.
        let outer = yielded.load(Relaxed);
        yielded.store(false, Relaxed);
        let poll = poll(cx);
        let inner = yielded.load(Relaxed);
        yielded.store(outer || inner, Relaxed);
        if poll.is_pending() && inner {
            // The flag may have come from an interrupt, so the task may have no wake yet.
            cx.waker().wake_by_ref();
            return None;
        }
        #[cfg(feature = "std")]
        if poll.is_pending() && budget::is_spent() && budget::proceed(cx).is_pending() {
            return None;
        }
        Some(poll)
    })
}

/// Whether the task has done all that it may in this poll.
#[cfg(feature = "alloc")]
pub(super) fn is_budget_spent() -> bool {
    #[cfg(feature = "std")]
    return budget::is_spent();
    #[cfg(not(feature = "std"))]
    false
}
