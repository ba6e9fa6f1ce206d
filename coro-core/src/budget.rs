//! How much a task may do in one poll.
//!
//! A task gives up the thread only when something returns `Pending`, and a channel that is always
//! ready never does. So each operation that is ready asks [`proceed`] first, which says "not now"
//! once the task has spent its budget.

use core::cell::Cell;
use core::task::{Context, Poll};

/// Ready operations in one poll.
const INITIAL: i32 = 128;
/// Refusals in one poll after which `Pending` is evidently not reaching our scheduler: another
/// executor is running inside the task, and would spin for ever without a new budget.
const MAX_REFUSALS: i32 = 1024;
const UNLIMITED: i32 = i32::MAX;

std::thread_local! {
    /// What is left of the budget. Below zero, it counts refusals.
    static REMAINING: Cell<i32> = const { Cell::new(UNLIMITED) };
}

/// Gives a full budget to the poll that follows. Only for use inside [`unconstrained`], which lifts
/// the limit again.
#[inline]
pub(crate) fn refill() {
    REMAINING.set(INITIAL);
}

/// Pays for one operation that is ready, or else sends the task to the end of the ready list.
#[inline]
pub(crate) fn proceed(cx: &Context<'_>) -> Poll<()> {
    match REMAINING.get() {
        UNLIMITED => {}
        left @ 1.. => REMAINING.set(left - 1),
        _ => {
            refuse(cx);
            return Poll::Pending;
        }
    }
    Poll::Ready(())
}

/// Whether every further operation in this poll is refused.
#[inline]
pub(crate) fn is_spent() -> bool {
    REMAINING.get() <= 0
}

#[cold]
fn refuse(cx: &Context<'_>) {
    let left = REMAINING.get() - 1;
    REMAINING.set(if left > -MAX_REFUSALS { left } else { INITIAL });
    cx.waker().wake_by_ref();
}

/// Runs `body` with no limit, then puts the budget back as it was, even after a panic.
#[inline]
pub(crate) fn unconstrained<R>(body: impl FnOnce() -> R) -> R {
    struct Restore(i32);

    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            REMAINING.set(self.0);
        }
    }

    let _restore = Restore(REMAINING.replace(UNLIMITED));
    body()
}
