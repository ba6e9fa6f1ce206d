//! How `wait_until!` gets its next look at a condition that nobody announces.

use core::future::poll_fn;
use core::task::{Context, Poll, Waker};

/// Asks for another poll, unless the machine is stepped by hand. There the test costs nothing, since the
/// optimiser sees the waker.
#[inline(always)]
pub fn spin(cx: &Context<'_>) {
    if !cx.waker().will_wake(Waker::noop()) {
        wake_soon(cx.waker());
    }
}

/// Wakes at once. On a paused clock it wakes at the next millisecond, since that clock moves only when
/// no task is ready.
fn wake_soon(waker: &Waker) {
    #[cfg(feature = "std")]
    {
        use crate::driver::Driver;
        if Driver::with_current(|driver| driver.clock.is_paused()) == Some(true) {
            Driver::with_current(|driver| driver.wake_at_next_tick(waker));
            return;
        }
    }
    waker.wake_by_ref();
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
