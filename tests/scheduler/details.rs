//! Names and statistics.

use std::thread;
use std::time::Instant;

use coro_core::task::{self, Builder, Measure};
use coro_core::time::sleep;
use coro_core::{Scheduler, block_on, run, spawn};

use crate::heap::bytes_kept_by;
use crate::support::*;

#[test]
fn a_name_belongs_to_its_own_task_in_every_poll() {
    let names = || async {
        let first = task::name();
        let child = spawn(async { task::name() }).await.unwrap();
        [first, child, task::name()].map(|name| name.unwrap_or("-".into())).concat()
    };
    let tasks = ["a", "b"].map(|name| Builder::new().name(name).spawn(names()));
    assert_eq!(tasks.map(|task| block_on(task).unwrap()), ["a-a", "b-b"]);
    assert_eq!(block_on(async { task::name() }), None);
    assert_eq!(spawn(async {}).name(), None);
}

#[test]
fn a_name_is_there_in_the_destructor_and_outlives_the_scheduler_without_a_leak() {
    let kept = bytes_kept_by(|| {
        let (log, scheduler) = (Log::default(), Scheduler::new());
        let inner = log.clone();
        let guard = on_drop(move || inner.push(task::name().unwrap()));
        let task = Builder::new().name("doomed").spawn_on(hold(guard), &scheduler);
        drop(scheduler);
        assert_eq!(log.take(), ["doomed"]);
        assert_eq!(task.name(), Some("doomed"));
    });
    assert_eq!(kept, 0);
}

#[test]
fn a_panic_leaves_no_name_behind() {
    Builder::new().name("broken").spawn(async { panic!("in poll") });
    assert_eq!(block_on(spawn(async { task::name() })).unwrap(), None);
}

#[test]
fn a_named_task_may_be_over_aligned_and_be_freed_by_another_thread() {
    #[repr(align(256))]
    struct Aligned(u8);

    let scheduler = Scheduler::new();
    let future = async {
        let aligned = Aligned(7);
        yield_now().await;
        ((&raw const aligned).addr() % 256, aligned.0, task::name(), own_waker().await)
    };
    let task = Builder::new().name("wide").spawn_on(future, &scheduler);
    let (misalignment, value, name, waker) = scheduler.block_on(task).unwrap();
    assert_eq!((misalignment, value, name.as_deref()), (0, 7, Some("wide")));
    drop(scheduler);
    thread::spawn(|| waker.wake()).join().unwrap();
}

#[test]
fn polls_are_counted_and_a_cancellation_is_not_one() {
    let scheduler = Scheduler::new();
    let counted = Builder::new().measure(Measure::Polls);
    let yielder = counted.clone().spawn_on(settle(), &scheduler);
    let aborted = counted.spawn_on(settle(), &scheduler);
    let plain = scheduler.spawn(yield_now());
    aborted.abort();
    scheduler.run();
    scheduler.block_on(yield_now());

    let stats = yielder.stats().unwrap();
    assert_eq!((stats.polls, stats.timing), (201, None));
    assert_eq!(aborted.stats().unwrap().polls, 0);
    assert_eq!(plain.stats(), None);
    assert_eq!((scheduler.stats().polls, scheduler.stats().timing), (205, None));
}

#[test]
fn timing_covers_polls_and_leaves_out_waiting() {
    let start = Instant::now();
    let scheduler = Scheduler::new();
    scheduler.measure(Measure::Time);
    let task = scheduler.spawn(async {
        thread::sleep(ms(6));
        spawn(async { thread::sleep(ms(10)) }).await.unwrap();
        thread::sleep(ms(2));
    });
    scheduler.run();

    let (own, all) = (task.stats().unwrap().timing.unwrap(), scheduler.stats().timing.unwrap());
    assert!(own.longest_poll >= ms(6) && own.running >= own.longest_poll + ms(2), "{own:?}");
    assert!(all.longest_poll >= ms(10) && all.running >= own.running + ms(10), "{all:?}");
    assert!(all.running <= start.elapsed());

    scheduler.measure(Measure::Nothing);
    scheduler.block_on(async { sleep(ms(1)).await });
    assert_eq!(scheduler.stats().timing, Some(all));
}

#[test]
fn one_task_may_be_timed_alone() {
    let task = Builder::new().measure(Measure::Time).spawn(async { thread::sleep(ms(1)) });
    run();
    assert!(task.stats().unwrap().timing.unwrap().running >= ms(1));
    assert_eq!(Scheduler::with_current(Scheduler::stats).timing, None);
}
