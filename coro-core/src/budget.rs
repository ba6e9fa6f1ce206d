//! How much a task may do in one poll.
//!
//! A task gives up the thread only when something returns `Pending`, and a channel that is always
//! ready never does. So each operation that is ready asks [`proceed`] first, which says "not now"
//! once the task has had its share.

use core::cell::Cell;
use core::task::{Context, Poll};

/// Ready operations in one poll.
const SHARE: i32 = 128;
/// Refusals in one poll after which `Pending` is evidently not reaching our scheduler: another
/// executor is running inside the task, and would spin for ever without a new share.
const MAX_REFUSALS: i32 = 1024;
const UNLIMITED: i32 = i32::MAX;

std::thread_local! {
    /// What is left of the share. Below zero, it counts refusals.
    static LEFT: Cell<i32> = const { Cell::new(UNLIMITED) };
}

/// Gives a full share to the poll that follows. Only for use inside [`unconstrained`], which lifts
/// the limit again.
#[inline]
pub(crate) fn refill() {
    LEFT.set(SHARE);
}

/// Pays for one operation that is ready, or else sends the task to the end of the ready list.
#[inline]
pub(crate) fn proceed(cx: &Context<'_>) -> Poll<()> {
    match LEFT.get() {
        UNLIMITED => {}
        left @ 1.. => LEFT.set(left - 1),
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
    LEFT.get() <= 0
}

#[cold]
fn refuse(cx: &Context<'_>) {
    let left = LEFT.get() - 1;
    LEFT.set(if left > -MAX_REFUSALS { left } else { SHARE });
    cx.waker().wake_by_ref();
}

/// Runs `body` with no limit, then puts the budget back as it was, even after a panic.
#[inline]
pub(crate) fn unconstrained<R>(body: impl FnOnce() -> R) -> R {
    struct Restore(i32);

    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            LEFT.set(self.0);
        }
    }

    let _restore = Restore(LEFT.replace(UNLIMITED));
    body()
}
