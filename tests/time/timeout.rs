//! `time::timeout`.

use std::future::{pending, ready};
use std::io;

use coro_core::time::*;
use coro_core::{block_on, spawn};

use crate::on_virtual_clock;
use crate::support::*;

#[test]
fn the_earlier_of_the_future_and_the_limit_wins_and_a_tie_goes_to_the_future() {
    for limit in [Duration::ZERO, ms(9), ms(10), ms(11), Duration::MAX] {
        on_virtual_clock(async |start| {
            assert_eq!(timeout(limit, sleep(ms(10))).await.is_ok(), limit >= ms(10));
            assert_eq!(start.elapsed(), limit.min(ms(10)));
        });
    }
}

#[test]
fn the_limit_counts_from_the_call_and_the_future_is_polled_first() {
    on_virtual_clock(async |start| {
        let (late, stuck) = (timeout(ms(10), ready(7)), timeout(ms(10), pending::<()>()));
        advance(ms(50)).await;
        assert_eq!(late.await, Ok(7));
        assert!(stuck.await.is_err());
        assert_eq!(start.elapsed(), ms(50));
    });
}

#[test]
fn a_timeout_drops_its_future_and_converts_to_an_io_error() {
    let (log, deadline) = (Log::default(), std::time::Instant::now() + ms(2));
    let elapsed: error::Elapsed =
        block_on(timeout_at(deadline, hold(log.on_drop("dropped")))).unwrap_err();
    assert!(std::time::Instant::now() >= deadline);
    assert_eq!(log.take(), ["dropped"]);
    assert_eq!(io::Error::from(elapsed).kind(), io::ErrorKind::TimedOut);
}

#[test]
fn a_timeout_ends_a_future_that_spends_its_whole_budget() {
    let mut ticks = interval(Duration::ZERO);
    let busy = async {
        loop {
            ticks.tick().await;
        }
    };
    assert!(block_on(timeout(ms(5), busy)).is_err());
}

#[test]
fn a_loop_over_expired_timeouts_gives_up_the_thread() {
    on_virtual_clock(async |_| {
        let other = spawn(async {});
        for _ in 0..1_000 {
            timeout(Duration::ZERO, pending::<()>()).await.unwrap_err();
        }
        assert!(other.is_finished());
    });
}
