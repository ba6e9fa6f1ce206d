//! `time::sleep`. Only lower bounds are timed, so a slow machine cannot fail these.

use std::sync::Arc;
use std::task::Waker;
use std::thread;
use std::time::{Duration, Instant};

use coro_core::time::{advance, sleep, sleep_until};
use coro_core::{Scheduler, block_on, run, spawn};

use crate::on_virtual_clock;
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

#[test]
fn sleep_until_takes_an_instant_of_std_even_one_before_the_first_timer() {
    for deadline in [Instant::now() - ms(1_000), Instant::now() + ms(3)] {
        let nap = sleep_until(deadline);
        assert_eq!(nap.deadline().into_std(), deadline);
        block_on(nap);
        assert!(Instant::now() >= deadline);
    }
}

#[test]
fn a_reset_sleep_wakes_its_waiter_at_the_new_deadline_without_another_poll() {
    for millis in [0, 5, 50] {
        on_virtual_clock(async |start| {
            let (wakes, mut nap) = (Arc::<WakeCount>::default(), sleep(ms(10)));
            assert!(poll_with(&mut nap, &wakes.clone().into()).is_pending());
            nap.reset(start + ms(millis));
            assert_eq!(nap.deadline(), start + ms(millis));
            for _ in 0..millis {
                assert_eq!((wakes.get(), nap.is_elapsed()), (0, false));
                advance(ms(1)).await;
            }
            assert_eq!((wakes.get(), nap.is_elapsed()), (1, true));
            assert!(poll_once(&mut nap).await.is_ready());
        });
    }
}

#[test]
fn an_ended_sleep_can_be_reset_through_a_pin() {
    on_virtual_clock(async |start| {
        let mut nap = std::pin::pin!(sleep(ms(10)));
        nap.as_mut().await;
        nap.as_mut().reset(start + ms(30));
        nap.await;
        assert_eq!(start.elapsed(), ms(30));
    });
}

#[test]
fn a_sleep_reset_on_another_thread_asks_to_be_polled_again() {
    let (wakes, mut nap) = (Arc::<WakeCount>::default(), sleep(Duration::MAX));
    assert!(block_on(async { poll_with(&mut nap, &wakes.clone().into()) }).is_pending());
    thread::scope(|scope| scope.spawn(|| nap.reset(Instant::now() + ms(1))).join().unwrap());
    assert_eq!(wakes.get(), 1);
    block_on(nap);
}

#[test]
fn a_waker_that_panics_costs_no_other_timer_its_wake() {
    struct Panics;
    impl std::task::Wake for Panics {
        fn wake(self: Arc<Self>) {
            panic!("a bad waker");
        }
    }
    let wakes = Arc::<WakeCount>::default();
    let message = panic_message(|| {
        on_virtual_clock(async |_| {
            let (mut first, mut second) = (sleep(ms(1)), sleep(ms(1)));
            assert!(poll_with(&mut first, &Arc::new(Panics).into()).is_pending());
            assert!(poll_with(&mut second, &wakes.clone().into()).is_pending());
            sleep(ms(2)).await;
        })
    });
    assert_eq!((&*message, wakes.get()), ("a bad waker", 1));
}
