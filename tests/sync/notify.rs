use coro_core::block_on;
use coro_core::sync::Notify;
use futures_util::FutureExt;

use crate::waiter::Waiter;

#[test]
fn one_permit_is_stored_and_no_more() {
    let notify = Notify::new();
    let chosen = Waiter::pending(notify.notified());
    notify.notify_one();
    notify.notify_one();
    drop(chosen);
    block_on(notify.notified());
    Waiter::pending(notify.notified());
}

#[test]
fn a_cancelled_waiter_passes_its_notification_on() {
    let notify = Notify::new();
    let [first, second] = [(); 2].map(|()| Waiter::pending(notify.notified()));
    notify.notify_one();
    assert!(!second.is_woken());
    drop(first);
    second.finish();
}

#[test]
fn notify_waiters_reaches_the_futures_that_exist_and_no_later_one() {
    let notify = Notify::new();
    let (polled, unpolled) = (Waiter::pending(notify.notified()), notify.notified());
    notify.notify_waiters();
    Waiter::pending(notify.notified());
    polled.finish();
    block_on(unpolled);
}

#[test]
fn a_wait_that_the_budget_refuses_leaves_the_permit() {
    let notify = Notify::new();
    block_on(async {
        notify.notify_one();
        while notify.notified().now_or_never().is_some() {
            notify.notify_one();
        }
    });
    assert_eq!(notify.notified().now_or_never(), Some(()));
}
