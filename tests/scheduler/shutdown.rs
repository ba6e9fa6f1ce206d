//! Dropping a scheduler, and what destructors may do.

use std::cell::RefCell;
use std::sync::mpsc;
use std::thread;

use coro_core::{Scheduler, block_on, run, spawn, time::sleep};

use crate::support::*;

#[test]
fn dropping_a_scheduler_drops_parked_sleeping_and_unstarted_tasks() {
    let log = Log::default();
    let scheduler = Scheduler::new();
    let parked = scheduler.spawn(hold(log.on_drop("parked")));
    let guard = log.on_drop("sleeping");
    let sleeping = scheduler.spawn(async move {
        let _guard = guard;
        sleep(ms(3_600_000)).await;
    });
    scheduler.block_on(settle());
    let unstarted = scheduler.spawn(hold(log.on_drop("unstarted")));
    drop(scheduler);

    let mut dropped = log.take();
    dropped.sort();
    assert_eq!(dropped, ["parked", "sleeping", "unstarted"]);
    for task in [parked, sleeping, unstarted] {
        task.abort();
        assert!(block_on(task).unwrap_err().is_cancelled());
    }
}

#[test]
fn a_result_outlives_its_scheduler() {
    let scheduler = Scheduler::new();
    let task = scheduler.spawn(async { String::from("kept") });
    scheduler.run();
    drop(scheduler);
    assert_eq!(block_on(task).unwrap(), "kept");
}

#[test]
fn a_task_may_drop_another_scheduler_and_its_joiner_is_woken() {
    let other = Scheduler::new();
    let doomed = other.spawn(hold(()));
    let joiner = spawn(doomed);
    spawn(async { drop(other) });
    assert!(block_on(joiner).unwrap().unwrap_err().is_cancelled());
}

#[test]
fn during_shutdown_a_destructor_may_spawn_wake_abort_and_panic() {
    let (log, probe) = (Log::default(), Probe::default());
    let scheduler = Scheduler::new();
    scheduler.spawn(probe.task());
    let victim = scheduler.spawn(hold(log.on_drop("victim")));
    scheduler.block_on(settle());

    let (waker, late) = (probe.take_waker(), log.on_drop("late"));
    let busy = scheduler.spawn(hold(on_drop(move || {
        spawn(hold(late));
        waker.wake();
        victim.abort();
        panic!("in drop");
    })));
    drop(scheduler);

    assert_eq!(log.take(), ["late", "victim"]);
    assert_eq!(probe.polls(), 1);
    assert!(block_on(busy).unwrap_err().is_panic());
}

#[test]
fn an_aborted_tasks_destructor_may_spawn_wake_and_abort() {
    let (log, probe) = (Log::default(), Probe::default());
    let victim = spawn(probe.task());
    let inner = log.clone();
    let task = spawn(async move {
        let waker = own_waker().await;
        hold(on_drop(move || {
            spawn(async move { inner.push("spawned") });
            waker.wake();
            victim.abort();
        }))
        .await;
    });
    block_on(settle());
    task.abort();
    run();
    assert_eq!(log.take(), ["spawned"]);
}

#[test]
fn tasks_left_when_a_thread_ends_are_dropped_on_that_thread() {
    let (sender, dropped_on) = mpsc::channel();
    let worker = thread::spawn(move || {
        let probe = Probe::default();
        let report = on_drop(move || sender.send(thread::current().id()).unwrap());
        let task = probe.task();
        spawn(async move {
            let _respawn = on_drop(|| drop(spawn(hold(report))));
            task.await;
        });
        block_on(yield_now());
        probe.take_waker()
    });
    let id = worker.thread().id();
    worker.join().unwrap().wake();
    assert_eq!(dropped_on.try_recv(), Ok(id));
}

#[test]
fn a_thread_locals_destructor_may_use_the_scheduler() {
    thread_local!(static LAST: RefCell<Option<Box<dyn Send>>> = RefCell::default());

    // Both orders, so that one of them runs after the default scheduler is gone.
    for scheduler_first in [true, false] {
        let (sender, results) = mpsc::channel();
        let worker = thread::spawn(move || {
            if scheduler_first {
                run();
            }
            LAST.take();
            let waker = block_on(own_waker());
            LAST.set(Some(Box::new(on_drop(move || {
                waker.wake();
                spawn(async {});
                let answer = block_on(async { spawn(async { 4 }).await });
                sender.send(answer.unwrap()).unwrap();
            }))));
        });
        worker.join().unwrap();
        assert_eq!(results.try_recv(), Ok(4));
    }
}
