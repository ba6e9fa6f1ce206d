use std::future::pending;
use std::time::Instant;

use coro_core::block_on;
use coro_core::threads::Pool;
use coro_core::time::{self, sleep, timeout};

use crate::support::{ms, poll_once};
use crate::waiting::{Gate, join};

#[test]
fn sleeps_timeouts_and_intervals_work_and_are_never_early() {
    let pool = Pool::new(2);
    let start = Instant::now();
    let task = pool.spawn(async {
        sleep(ms(3)).await;
        assert!(timeout(ms(3), pending::<()>()).await.is_err());
        let mut ticks = time::interval(ms(2));
        for _ in 0..3 {
            ticks.tick().await;
        }
    });
    join(task).unwrap();
    assert!(start.elapsed() >= ms(10));
}

#[test]
fn an_earlier_timer_cuts_the_watch_short() {
    let pool = Pool::new(2);
    pool.spawn(sleep(ms(3_600_000)));
    for _ in 0..20 {
        join(pool.spawn(sleep(ms(1)))).unwrap();
    }
}

#[test]
fn a_worker_that_a_timer_gave_long_work_hands_on_the_watch() {
    let pool = Pool::new(2);
    for _ in 0..10 {
        let (gate, wait) = Gate::new();
        let stuck = pool.spawn(async {
            sleep(ms(2)).await;
            wait();
        });
        pool.spawn(async {
            sleep(ms(6)).await;
            drop(gate);
        });
        join(stuck).unwrap();
    }
}

#[test]
fn a_sleep_goes_on_with_another_worker_while_its_first_is_stuck() {
    let pool = Pool::new(2);
    let (gate, wait) = Gate::new();
    let stuck = pool.spawn(async {
        let mut nap = sleep(ms(5));
        _ = poll_once(&mut nap).await;
        coro_core::threads::spawn(async {
            nap.await;
            drop(gate);
        });
        wait();
    });
    join(stuck).unwrap();
}

#[test]
fn a_sleep_outlives_the_pool_that_first_polled_it() {
    let start = Instant::now();
    let pool = Pool::new(2);
    let begun = pool.spawn(async {
        let mut nap = sleep(ms(30));
        _ = poll_once(&mut nap).await;
        Some(nap)
    });
    let nap = join(begun).unwrap().unwrap();
    drop(pool);
    block_on(nap);
    assert!(start.elapsed() >= ms(30));
}
