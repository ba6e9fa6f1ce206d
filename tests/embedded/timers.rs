use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::task::Poll::{Pending, Ready};
use std::time::Duration;

use coro_core::embedded::{Clock, Tick, Timers, TooManyWaiters, task_pool};
use coro_core::{async_fn, await_task};

use crate::support::{Log, Probe, scheduler};

pub struct FakeClock {
    now: AtomicU64,
    alarm: AtomicU64,
}

impl Clock for FakeClock {
    const TICKS_PER_SECOND: u32 = 100;

    fn now(&self) -> Tick {
        Tick::new(self.now.load(SeqCst))
    }

    fn set_alarm(&self, deadline: Tick) {
        self.alarm.store(deadline.count(), SeqCst);
    }
}

pub const fn timers<const CAPACITY: usize>() -> Timers<FakeClock, CAPACITY> {
    Timers::new(FakeClock { now: AtomicU64::new(0), alarm: AtomicU64::new(0) })
}

fn advance_to<const CAPACITY: usize>(timers: &Timers<FakeClock, CAPACITY>, now: u64) {
    timers.clock().now.store(now, SeqCst);
    timers.wake_due();
}

#[async_fn]
fn wake_at(timers: &'static Timers<FakeClock, 8>, deadline: u64, log: Log, name: char) {
    await_task!(timers.sleep_until(Tick::new(deadline))).unwrap();
    log.push(name);
}

#[test]
fn a_sleep_lasts_its_whole_ticks_and_the_one_that_has_begun() {
    for (nanos, ticks) in [(1, 2), (10_000_000, 2), (10_000_001, 3), (1_500_000_000, 151)] {
        let timers = timers::<1>();
        advance_to(&timers, 7);
        let sleep = timers.sleep(Duration::from_nanos(nanos));
        advance_to(&timers, 7 + ticks - 1);
        let mut sleep = Probe::waiting(sleep);
        timers.wake_due();
        assert!(!sleep.is_woken());
        assert_eq!(sleep.poll(), Pending);
        advance_to(&timers, 7 + ticks);
        assert!(sleep.is_woken());
        assert_eq!(sleep.poll(), Ready(Ok(())));
    }
}

#[test]
fn the_longest_sleep_does_not_wrap() {
    let timers = timers::<1>();
    advance_to(&timers, 7);
    let mut sleep = Probe::waiting(timers.sleep(Duration::MAX));
    advance_to(&timers, u64::MAX - 1);
    assert_eq!(sleep.poll(), Pending);
}

#[test]
fn a_sleep_that_is_due_yields_once_and_needs_no_entry() {
    let timers = timers::<0>();
    let mut sleep = Probe::waiting(timers.sleep(Duration::ZERO));
    assert!(sleep.is_woken());
    assert_eq!(sleep.poll(), Ready(Ok(())));
}

#[test]
fn a_full_queue_is_an_error_until_a_sleep_is_cancelled() {
    let timers = timers::<3>();
    let [first, second, third] =
        [1, 2, 3].map(|at| Probe::waiting(timers.sleep_until(Tick::new(at))));
    assert_eq!(Probe::new(timers.sleep_until(Tick::new(1))).poll(), Ready(Err(TooManyWaiters)));
    drop(second);
    assert_eq!(timers.waiting(), 2);
    let fourth = Probe::waiting(timers.sleep_until(Tick::new(2)));
    advance_to(&timers, 2);
    assert_eq!([&first, &third, &fourth].map(Probe::is_woken), [true, false, true]);
}

#[test]
fn sleeps_end_by_deadline_and_then_in_the_order_set() {
    static TIMERS: Timers<FakeClock, 8> = timers();
    task_pool!(static POOL: [wake_at; 6]);
    let (mut scheduler, log) = (scheduler!(), Log::default());
    for (deadline, name) in [(5, 'c'), (9, 'f'), (2, 'a'), (5, 'd'), (2, 'b'), (5, 'e')] {
        POOL.spawn(scheduler.spawner(), wake_at(&TIMERS, deadline, log.clone(), name)).unwrap();
    }
    scheduler.run(|| advance_to(&TIMERS, 100));
    assert_eq!((log.text().as_str(), TIMERS.waiting()), ("abcdef", 0));
}

#[test]
fn a_clock_without_a_tick_is_told_each_deadline() {
    static TIMERS: Timers<FakeClock, 8> = timers();
    task_pool!(static POOL: [wake_at; 3]);
    let mut scheduler = scheduler!();
    for deadline in [50, 20, 90] {
        POOL.spawn(scheduler.spawner(), wake_at(&TIMERS, deadline, Log::default(), 'x')).unwrap();
    }
    let mut alarms = [20, 50, 90].into_iter();
    scheduler.run(|| {
        let alarm = TIMERS.clock().alarm.load(SeqCst);
        assert_eq!(Some(alarm), alarms.next());
        advance_to(&TIMERS, alarm);
    });
    assert_eq!(alarms.next(), None);
}

#[test]
fn a_task_that_always_yields_does_not_hold_up_a_timer() {
    static TIMERS: Timers<FakeClock, 8> = timers();
    task_pool!(static SLEEPERS: [wake_at; 1]);
    task_pool!(static SPINNERS: [spin; 1]);
    #[async_fn]
    fn spin() {
        loop {
            coro_core::yield_now!();
        }
    }
    let (mut scheduler, log) = (scheduler!(), Log::default());
    SPINNERS.spawn(scheduler.spawner(), spin()).unwrap();
    SLEEPERS.spawn(scheduler.spawner(), wake_at(&TIMERS, 5, log.clone(), 'a')).unwrap();
    for now in 0..=6 {
        advance_to(&TIMERS, now);
        assert!(scheduler.step());
    }
    assert_eq!(log.text(), "a");
}
