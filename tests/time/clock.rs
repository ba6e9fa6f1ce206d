//! `Instant`, and the virtual clock.

use std::thread;

use coro_core::time::*;
use coro_core::{Scheduler, block_on, spawn};

use crate::on_virtual_clock;
use crate::support::*;

const YEAR: Duration = Duration::from_secs(365 * 24 * 3_600);

#[test]
fn an_idle_scheduler_jumps_to_the_exact_deadline() {
    for duration in [Duration::ZERO, Duration::from_nanos(1), ms(7), 100 * YEAR] {
        on_virtual_clock(async |start| {
            sleep(duration).await;
            assert_eq!(start.elapsed(), duration);
        });
    }
}

#[test]
fn the_clock_stands_still_while_a_task_is_ready() {
    on_virtual_clock(async |start| {
        let nap = spawn(sleep(ms(1)));
        thread::sleep(ms(3));
        settle().await;
        assert_eq!((Instant::now(), nap.is_finished()), (start, false));
    });
}

#[test]
fn the_clock_jumps_neither_to_a_cancelled_timer_nor_to_an_endless_one() {
    on_virtual_clock(async |start| {
        let endless = spawn(sleep(Duration::MAX));
        timeout(YEAR, sleep(ms(1))).await.unwrap();
        let waker = own_waker().await;
        let mut waking = Some(|| {
            thread::sleep(ms(10));
            waker.wake();
        });
        std::future::poll_fn(|_| match waking.take().map(thread::spawn) {
            Some(_) => std::task::Poll::Pending,
            None => std::task::Poll::Ready(()),
        })
        .await;
        assert_eq!((start.elapsed(), endless.is_finished()), (ms(1), false));
    });
}

#[test]
fn advance_runs_the_tasks_that_it_wakes_at_the_time_after_the_jump() {
    on_virtual_clock(async |start| {
        let log = Log::default();
        for millis in [20, 31, 10, 30] {
            let log = log.clone();
            spawn(async move {
                sleep(ms(millis)).await;
                log.push(format!("{millis} at {:?}", start.elapsed()));
            });
        }
        yield_now().await;
        advance(ms(30)).await;
        assert_eq!(log.take(), ["10 at 30ms", "20 at 30ms", "30 at 30ms"]);
    });
}

#[test]
fn the_longest_advance_ends_every_sleep_but_an_endless_one() {
    on_virtual_clock(async |start| {
        let naps = [200 * YEAR, Duration::MAX].map(|duration| spawn(sleep(duration)));
        advance(Duration::ZERO).await;
        assert_eq!(Instant::now(), start);
        advance(Duration::MAX).await;
        assert_eq!(naps.map(|nap| nap.is_finished()), [true, false]);
        resume();
        assert!(start.elapsed() > 200 * YEAR);
    });
}

#[test]
fn a_resumed_clock_goes_on_from_where_it_stood() {
    on_virtual_clock(async |start| {
        advance(YEAR).await;
        let nap = sleep(ms(5));
        let real_start = std::time::Instant::now();
        resume();
        nap.await;
        assert!(real_start.elapsed() >= ms(5));
        assert!(start.elapsed() >= YEAR + ms(5));
    });
}

#[test]
fn a_pause_before_block_on_holds_for_the_default_scheduler_and_no_other() {
    pause();
    let start = Instant::now();
    block_on(sleep(YEAR));
    assert_eq!(start.elapsed(), YEAR);
    assert!(Scheduler::new().block_on(async { start.elapsed() }) < YEAR);
    assert!(thread::spawn(move || start.elapsed()).join().unwrap() < YEAR);
    assert_eq!(block_on(async { start.elapsed() }), YEAR);
}

#[test]
fn misuse_of_the_clock_panics_and_says_why() {
    assert!(panic_message(resume).contains("not paused"));
    assert!(panic_message(|| block_on(advance(ms(1)))).contains("`time::pause`"));
    pause();
    assert!(panic_message(pause).contains("already paused"));
}

#[test]
fn instants_add_and_subtract_as_those_of_std_do() {
    let real = std::time::Instant::now();
    let now = Instant::from(real);
    for duration in [Duration::ZERO, Duration::from_nanos(1), ms(1_500)] {
        assert_eq!((now + duration).into_std(), real + duration);
        assert_eq!((now - duration).into_std(), real - duration);
        assert_eq!(now.checked_add(duration), Some((real + duration).into()));
        assert_eq!((now + duration) - now, duration);
        assert_eq!(now - (now + duration), Duration::ZERO);
    }
    assert_eq!(now.checked_duration_since(now + ms(1)), None);
    assert_eq!((now.checked_add(Duration::MAX), now.checked_sub(Duration::MAX)), (None, None));
    assert!((now + Duration::MAX).into_std() > real + 200 * YEAR);
}

#[test]
fn the_futures_can_move_between_threads() {
    fn assert_send_and_sync(_: impl Send + Sync) {}
    assert_send_and_sync((sleep(YEAR), timeout(YEAR, async {}), advance(YEAR)));
    assert_send_and_sync(interval(YEAR).tick());
}
