//! `time::sleep`. Only lower bounds are timed, so a slow machine cannot fail these.

use std::sync::Arc;
use std::task::Waker;
use std::thread;
use std::time::{Duration, Instant};

use coro_core::time::sleep;
use coro_core::{Scheduler, block_on, run, spawn};

use crate::support::*;

#[test]
fn a_sleep_never_ends_early_however_often_it_is_polled() {
    for micros in [0, 1, 999, 1_001, 7_500] {
        let (start, duration) = (Instant::now(), Duration::from_micros(micros));
        block_on(sleep(duration));
        assert!(start.elapsed() >= duration);

        let (start, mut nap) = (Instant::now(), sleep(duration));
        block_on(async {
            while poll_once(&mut nap).await.is_pending() {
                yield_now().await;
            }
        });
        assert!(start.elapsed() >= duration);
        assert!(poll_with(&mut nap, Waker::noop()).is_ready());
    }
}

#[test]
fn a_sleeping_task_is_polled_once_to_start_and_once_to_end() {
    let naps = [0, 5, 20].map(|millis| spawn(count_polls(sleep(ms(millis)))));
    assert_eq!(naps.map(|nap| block_on(nap).unwrap()), [2; 3]);
}

#[test]
fn the_clock_starts_at_the_call() {
    let mut nap = sleep(ms(30));
    thread::sleep(ms(30));
    block_on(async {
        let _ = poll_once(&mut nap).await;
        sleep(Duration::ZERO).await;
        assert!(poll_once(&mut nap).await.is_ready());
    });
}

#[test]
fn the_longest_sleep_waits_and_holds_up_nothing() {
    let endless = spawn(sleep(Duration::MAX));
    block_on(sleep(ms(2)));
    // The scheduler now sleeps with that deadline as its only one.
    let mut slow = None;
    block_on(std::future::poll_fn(|cx| {
        if slow.is_some() {
            return std::task::Poll::Ready(());
        }
        let waker = cx.waker().clone();
        slow = Some(thread::spawn(|| {
            thread::sleep(ms(10));
            waker.wake();
        }));
        std::task::Poll::Pending
    }));
    assert!(!endless.is_finished());
    endless.abort();
    run();
}

#[test]
fn sleeps_end_in_deadline_order_even_when_all_are_overdue() {
    for overdue in [false, true] {
        let log = Log::default();
        // Made in order of deadline, whatever the delays between the calls, and set in reverse.
        let naps = [1, 1, 2, 2, 9].map(|millis| {
            thread::sleep(Duration::from_micros(1));
            sleep(ms(millis))
        });
        for (index, nap) in naps.into_iter().enumerate().rev() {
            let log = log.clone();
            spawn(async move {
                nap.await;
                log.push(index);
            });
        }
        if overdue {
            thread::sleep(ms(10));
        }
        run();
        assert_eq!(log.take(), ["0", "1", "2", "3", "4"]);
    }
}

#[test]
fn tasks_that_never_rest_do_not_starve_a_timer() {
    spawn(async {
        loop {
            yield_now().await;
        }
    });
    spawn(async {
        loop {
            sleep(Duration::ZERO).await;
        }
    });
    block_on(spawn(sleep(ms(5)))).unwrap();
}

#[test]
fn a_dropped_sleep_lets_go_of_its_waker_at_once_on_any_thread() {
    for elsewhere in [false, true] {
        let wakes = Arc::<WakeCount>::default();
        let mut nap = sleep(ms(3_600_000));
        assert!(block_on(async { poll_with(&mut nap, &wakes.clone().into()) }).is_pending());
        assert_eq!(Arc::strong_count(&wakes), 2);
        match elsewhere {
            true => thread::spawn(|| drop(nap)).join().unwrap(),
            false => drop(nap),
        }
        assert_eq!((Arc::strong_count(&wakes), wakes.get()), (1, 0));
    }
}

#[test]
fn only_the_latest_waker_of_a_sleep_is_woken() {
    let (old, new) = (Arc::<WakeCount>::default(), Arc::<WakeCount>::default());
    block_on(async {
        let mut nap = sleep(ms(1));
        assert!(poll_with(&mut nap, &old.clone().into()).is_pending());
        assert!(poll_with(&mut nap, &new.clone().into()).is_pending());
        sleep(ms(2)).await;
    });
    assert_eq!((old.get(), new.get()), (0, 1));
}

#[test]
fn a_sleep_begun_on_one_thread_ends_on_another() {
    let (start, mut nap) = (Instant::now(), sleep(ms(10)));
    assert!(block_on(poll_once(&mut nap)).is_pending());
    thread::spawn(|| block_on(nap)).join().unwrap();
    assert!(start.elapsed() >= ms(10));
}

#[test]
fn a_sleep_that_outlives_its_scheduler_is_woken_and_goes_on_with_the_next() {
    let wakes = Arc::<WakeCount>::default();
    let (start, mut nap) = (Instant::now(), sleep(ms(10)));
    let first = Scheduler::new().block_on(async { poll_with(&mut nap, &wakes.clone().into()) });
    assert!(first.is_pending());
    assert_eq!(wakes.get(), 1);
    block_on(nap);
    assert!(start.elapsed() >= ms(10));
}

#[test]
fn a_sleep_polled_outside_a_scheduler_panics_and_says_why() {
    let mut begun = sleep(ms(1));
    assert!(block_on(poll_once(&mut begun)).is_pending());
    for mut nap in [sleep(ms(1)), begun] {
        let message = panic_message(|| poll_with(&mut nap, Waker::noop()));
        assert!(message.contains("outside a coro scheduler"), "{message}");
    }
}
