//! How `wait_until!` gets its next look at a condition that nobody announces.

use core::future::poll_fn;
use core::task::{Context, Poll};

/// Asks for another poll at once. On a paused clock it asks for one a millisecond later, since that
/// clock moves only when no task is ready.
#[inline]
pub fn spin(cx: &Context<'_>) {
    #[cfg(feature = "std")]
    if crate::driver::Driver::with_current(|driver| driver.wake_after_tick(cx.waker()))
        == Some(true)
    {
        return;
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
