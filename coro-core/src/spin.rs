//! How `wait_until!` gets its next look at a condition that nobody announces.

use core::future::poll_fn;
use core::task::{Context, Poll};

/// Asks for another poll at once. On a paused clock it asks for one at the next millisecond, since
/// that clock moves only when no task is ready.
#[inline]
pub fn spin(cx: &Context<'_>) {
    #[cfg(feature = "std")]
    {
        use crate::driver::Driver;
        if Driver::with_current(|driver| driver.clock.is_paused()) == Some(true) {
            Driver::with_current(|driver| driver.wake_at_next_tick(cx.waker()));
            return;
        }
    }
    cx.waker().wake_by_ref();
}

/// [`spin`], for native async.
pub fn spin_once() -> impl Future<Output = ()> {
    let mut has_spun = false;
    poll_fn(move |cx| {
        if core::mem::replace(&mut has_spun, true) {
            return Poll::Ready(());
        }
        spin(cx);
        Poll::Pending
    })
}
