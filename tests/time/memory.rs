//! A cancelled timer gives its memory back.

use std::future::pending;

use coro_core::Scheduler;
use coro_core::time::{Duration, sleep, timeout};

use crate::heap::{ALLOCATIONS, BYTES};
use crate::on_virtual_clock;
use crate::support::*;

const MILLION: u64 = 1_000_000;
const HOUR: Duration = Duration::from_secs(3_600);
/// An empty timer queue keeps the roots of its maps and one small bucket.
const RESERVE: isize = 2_048;

#[test]
fn a_million_timeouts_one_after_another_allocate_next_to_nothing() {
    Scheduler::new().block_on(async {
        let before = (ALLOCATIONS.get(), BYTES.get());
        for _ in 0..MILLION {
            timeout(HOUR, yield_now()).await.unwrap();
        }
        assert!(ALLOCATIONS.get() - before.0 < 5);
        assert!(BYTES.get() - before.1 < RESERVE);
    });
}

#[test]
fn a_million_timeouts_alive_at_once_are_freed_even_if_a_neighbour_stays() {
    // All at one deadline, and spread over ten seconds.
    for gap in [Duration::ZERO, Duration::from_micros(10)] {
        on_virtual_clock(async |_| {
            let before = BYTES.get();
            let limits = (0..MILLION as u32).map(|index| HOUR + gap * index);
            let mut waits: Vec<_> = limits.map(|limit| timeout(limit, pending::<()>())).collect();
            for wait in &mut waits {
                assert!(poll_once(wait).await.is_pending());
            }
            let mut neighbour = sleep(HOUR);
            assert!(poll_once(&mut neighbour).await.is_pending());
            drop(waits);
            assert!(BYTES.get() - before < RESERVE);
            neighbour.await;
        });
    }
}
