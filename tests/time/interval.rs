//! `time::interval`.

use coro_core::spawn;
use coro_core::time::*;

use crate::on_virtual_clock;
use crate::support::*;

/// With a period of 100 ms, takes the second tick at `late`. Each tick is `(due, taken)`.
#[track_caller]
fn assert_ticks(behavior: MissedTickBehavior, late: u64, expected: [(u128, u128); 4]) {
    let mut seen = Vec::new();
    on_virtual_clock(async |start| {
        let mut ticks = interval(ms(100));
        ticks.set_missed_tick_behavior(behavior);
        assert_eq!(ticks.tick().await, start);
        advance(ms(late)).await;
        for _ in expected {
            seen.push(((ticks.tick().await - start).as_millis(), start.elapsed().as_millis()));
        }
    });
    assert_eq!(seen, expected);
}

#[test]
fn missed_ticks_are_caught_up_delayed_or_skipped() {
    use MissedTickBehavior::*;
    assert_eq!(interval(ms(1)).missed_tick_behavior(), Burst);
    assert_ticks(Burst, 350, [(100, 350), (200, 350), (300, 350), (400, 400)]);
    assert_ticks(Delay, 350, [(100, 350), (450, 450), (550, 550), (650, 650)]);
    assert_ticks(Skip, 350, [(100, 350), (400, 400), (500, 500), (600, 600)]);
    assert_ticks(Skip, 300, [(100, 300), (400, 400), (500, 500), (600, 600)]);
    assert_ticks(Delay, 105, [(100, 105), (200, 200), (300, 300), (400, 400)]);
}

#[test]
fn a_cancelled_tick_is_not_lost() {
    on_virtual_clock(async |start| {
        let mut ticks = interval_at(start + ms(50), ms(100));
        assert!(timeout(ms(49), ticks.tick()).await.is_err());
        assert_eq!(ticks.tick().await, start + ms(50));
    });
}

#[test]
fn each_reset_moves_the_next_tick() {
    on_virtual_clock(async |start| {
        let mut ticks = interval(ms(100));
        ticks.reset();
        assert_eq!(ticks.tick().await, start + ms(100));
        ticks.reset_immediately();
        assert_eq!(ticks.tick().await, start + ms(100));
        ticks.reset_after(ms(7));
        assert_eq!(ticks.tick().await, start + ms(107));
        assert_eq!(ticks.tick().await, start + ms(207));
    });
}

#[test]
fn the_shortest_and_the_longest_period_work_however_late_the_tick() {
    use MissedTickBehavior::*;
    for (period, ticks_again) in [(Duration::ZERO, true), (Duration::MAX, false)] {
        for behavior in [Burst, Delay, Skip] {
            on_virtual_clock(async |start| {
                let mut ticks = interval(period);
                ticks.set_missed_tick_behavior(behavior);
                advance(ms(50)).await;
                assert_eq!(ticks.tick().await, start);
                assert_eq!(timeout(ms(1_000), ticks.tick()).await.is_ok(), ticks_again);
            });
        }
    }
}

#[test]
fn an_interval_that_is_always_due_gives_up_the_thread() {
    on_virtual_clock(async |_| {
        let (other, mut ticks) = (spawn(async {}), interval(Duration::ZERO));
        for _ in 0..1_000 {
            ticks.tick().await;
        }
        assert!(other.is_finished());
    });
}
