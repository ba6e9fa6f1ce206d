//! What is always ready still gives up the thread.

use std::cell::Cell;
use std::rc::Rc;

use coro_core::sync::{Mutex, Notify, Semaphore, from_callback, mpsc, oneshot};
use coro_core::time::sleep;
use coro_core::{Scheduler, block_on, spawn};
use futures_util::FutureExt;

use crate::support::*;
use crate::waiter::Waiter;

const SHARE: usize = 128;

/// In a task and in `block_on` alike, another task gets in after each share of `operation`s.
#[track_caller]
fn assert_yields<F: AsyncFnMut() + 'static>(make: impl Fn() -> F) {
    for as_task in [false, true] {
        let mut operation = make();
        let busy = async move {
            let done = Rc::new(Cell::new(0));
            let seen = Rc::clone(&done);
            let other = spawn(async move {
                let first = seen.get();
                yield_now().await;
                [first, seen.get()]
            });
            for _ in 0..3 * SHARE {
                operation().await;
                done.update(|done| done + 1);
            }
            other.await.unwrap()
        };
        let seen = if as_task { block_on(spawn(busy)).unwrap() } else { block_on(busy) };
        assert_eq!(seen, [SHARE, 2 * SHARE]);
    }
}

#[test]
fn a_free_lock_yields() {
    assert_yields(|| async || drop(Mutex::new(()).lock().await));
}

#[test]
fn a_free_permit_or_a_notification_yields() {
    assert_yields(|| async || drop(Semaphore::new(1).acquire().await));
    for notify_with in [Notify::notify_one, Notify::notify_waiters] {
        assert_yields(|| {
            async move || {
                let notify = Notify::new();
                let notified = notify.notified();
                notify_with(&notify);
                notified.await;
            }
        });
    }
}

#[test]
fn a_channel_with_room_or_messages_yields() {
    assert_yields(|| {
        let (sender, mut receiver) = mpsc::channel(1);
        async move || {
            sender.send(()).await.unwrap();
            receiver.try_recv().unwrap();
        }
    });
    assert_yields(|| {
        let (sender, mut receiver) = mpsc::channel(1);
        async move || {
            sender.try_send(()).unwrap();
            receiver.recv().await.unwrap();
        }
    });
}

#[test]
fn a_closed_channel_yields() {
    let sender = || mpsc::channel(1).0;
    assert_yields(|| async move || assert!(sender().send(()).await.is_err()));
    assert_yields(|| async move || sender().closed().await);
    let receiver = || mpsc::channel::<()>(1).1;
    assert_yields(|| async move || assert!(receiver().recv().await.is_none()));
    let reply = || oneshot::channel::<()>().1;
    assert_yields(|| async move || assert!(reply().await.is_err()));
}

#[test]
fn a_callback_that_comes_at_once_yields() {
    assert_yields(|| async || from_callback(|callback| callback.call(())).await.unwrap());
}

#[test]
fn a_timer_fires_beside_a_task_that_never_has_to_wait() {
    let scheduler = Scheduler::new();
    let busy = scheduler.spawn(async {
        let mutex = Mutex::new(());
        // Bounded, so that a fault fails the test and does not hang it.
        for _ in 0..50_000_000 {
            drop(mutex.lock().await);
        }
    });
    scheduler.block_on(async { sleep(ms(1)).await });
    assert!(!busy.is_finished());
}

fn ready_locks(tries: usize) -> usize {
    let mutex = Mutex::new(());
    (0..tries).filter(|_| mutex.lock().now_or_never().is_some()).count()
}

#[test]
fn the_budget_stays_spent_for_the_rest_of_the_poll() {
    assert_eq!(block_on(async { ready_locks(1000) }), SHARE);
}

#[test]
fn dropping_another_scheduler_neither_refills_nor_lifts_it() {
    block_on(async {
        assert_eq!(ready_locks(100), 100);
        let inner = Scheduler::new();
        inner.spawn(hold(()));
        drop(inner);
        assert_eq!(ready_locks(100), SHARE - 100);
    });
}

#[test]
fn there_is_no_limit_outside_the_scheduler_even_after_a_panic() {
    assert_eq!(ready_locks(1000), 1000);
    panic_message(|| block_on(async { panic!("after {} locks", ready_locks(1000)) }));
    assert_eq!(ready_locks(1000), 1000);
}

#[test]
fn an_executor_inside_a_task_gets_to_its_end() {
    block_on(async {
        let mutex = Mutex::new(());
        let mut nested = Waiter::pending(async {
            for _ in 0..1000 {
                drop(mutex.lock().await);
            }
        });
        assert!((0..100_000).any(|_| nested.is_woken() && nested.poll().is_ready()));
    });
}
