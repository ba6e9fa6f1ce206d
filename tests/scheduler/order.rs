//! Who is polled, when, and how often.

use std::future::poll_fn;
use std::task::Poll;

use coro_core::{Scheduler, block_on, run, spawn};

use crate::support::*;

async fn take_turns(log: Log, name: &str, turns: u32) {
    for turn in 0..turns {
        log.push(format!("{name}{turn}"));
        yield_now().await;
    }
}

#[test]
fn yielding_tasks_take_turns_in_spawn_order() {
    let log = Log::default();
    for (name, turns) in [("a", 2), ("b", 1), ("c", 3)] {
        spawn(take_turns(log.clone(), name, turns));
    }
    assert!(log.take().is_empty(), "spawn does not poll");
    run();
    assert_eq!(log.take(), ["a0", "b0", "c0", "a1", "c1", "c2"]);
}

#[test]
fn the_future_of_block_on_goes_first_and_then_stands_in_line() {
    let log = Log::default();
    spawn(take_turns(log.clone(), "task", 3));
    block_on(take_turns(log.clone(), "main", 2));
    assert_eq!(log.take(), ["main0", "task0", "main1", "task1"]);
    run();
    assert_eq!(log.take(), ["task2"]);
}

#[test]
fn a_block_on_that_ends_while_woken_leaves_the_line_as_it_was() {
    let log = Log::default();
    spawn(take_turns(log.clone(), "a", 1));
    block_on(async {
        own_waker().await.wake();
        spawn(take_turns(log.clone(), "b", 1));
    });
    block_on(yield_now());
    assert_eq!(log.take(), ["a0", "b0"]);
}

#[test]
fn the_waker_of_an_earlier_block_on_does_nothing() {
    let stale = block_on(own_waker());
    let waking = spawn(async move {
        stale.wake();
        settle().await;
    });
    assert_eq!(block_on(count_polls(async { waking.await.unwrap() })), 2);
}

#[test]
fn woken_tasks_run_in_the_order_of_their_wakes() {
    let log = Log::default();
    let probes: [Probe; 3] = Default::default();
    for (index, probe) in probes.iter().enumerate() {
        let (log, mut task) = (log.clone(), probe.task());
        spawn(Box::pin(poll_fn(move |cx| {
            log.push(index);
            std::pin::Pin::new(&mut task).poll(cx)
        })));
    }
    block_on(settle());
    log.take();
    for index in [1, 2, 0] {
        probes[index].take_waker().wake();
    }
    block_on(yield_now());
    assert_eq!(log.take(), ["1", "2", "0"]);
}

#[test]
fn a_waiting_task_is_polled_only_after_a_wake_and_wakes_merge() {
    let probe = Probe::default();
    spawn(probe.task());
    block_on(settle());
    assert_eq!(probe.polls(), 1);

    let waker = probe.take_waker();
    (0..5).for_each(|_| waker.wake_by_ref());
    block_on(settle());
    assert_eq!(probe.polls(), 2);
}

#[test]
fn a_task_that_wakes_itself_and_ends_is_not_polled_again() {
    let task = spawn(count_polls(async { own_waker().await.wake() }));
    block_on(settle());
    assert_eq!(block_on(task).unwrap(), 1);
}

#[test]
fn run_waits_for_tasks_that_tasks_spawn() {
    let log = Log::default();
    let inner = log.clone();
    spawn(async move { drop(spawn(take_turns(inner, "child", 2))) });
    run();
    assert_eq!(log.take(), ["child0", "child1"]);
}

#[test]
fn run_with_no_tasks_returns() {
    assert_eq!(block_on(async { 1 }), 1);
    run();
}

#[test]
fn spawn_goes_to_the_running_scheduler_or_else_the_default() {
    let log = Log::default();
    let scheduler = Scheduler::new();
    spawn(take_turns(log.clone(), "default", 1));
    scheduler.block_on(async { drop(spawn(take_turns(log.clone(), "own", 1))) });
    scheduler.run();
    assert_eq!(log.take(), ["own0"]);
    run();
    assert_eq!(log.take(), ["default0"]);
}

#[test]
fn a_wake_from_another_schedulers_task_queues_on_the_right_one() {
    let probe = Probe::default();
    let scheduler = Scheduler::new();
    scheduler.spawn(probe.task());
    scheduler.block_on(yield_now());
    block_on(async {
        probe.take_waker().wake();
        settle().await;
    });
    assert_eq!(probe.polls(), 1);
    scheduler.block_on(yield_now());
    assert_eq!(probe.polls(), 2);
}

#[test]
fn the_end_hook_hears_of_each_task_before_its_joiner_resumes() {
    let log = Log::default();
    let scheduler = Scheduler::new();
    let hook_log = log.clone();
    scheduler.on_task_end(move |status| hook_log.push(format!("{status:?}")));
    scheduler.block_on(async {
        spawn(async {}).await.unwrap();
        log.push("joined");
        spawn(async { panic!("expected") }).await.unwrap_err();
        let aborted = spawn(hold(()));
        aborted.abort();
        aborted.await.unwrap_err();
        spawn(hold(()));
    });
    drop(scheduler);
    assert_eq!(log.take(), ["Fulfilled", "joined", "Rejected", "Rejected"]);
}

#[test]
fn the_end_hook_may_spawn_and_replace_itself() {
    let log = Log::default();
    let hook_log = log.clone();
    Scheduler::with_current(|scheduler| {
        scheduler.on_task_end(move |_| {
            Scheduler::with_current(|scheduler| scheduler.on_task_end(|_| {}));
            spawn(take_turns(hook_log.clone(), "late", 1));
        });
    });
    spawn(poll_fn(|_| Poll::Ready(())));
    run();
    assert_eq!(log.take(), ["late0"]);
}
