//! The scheduler's own wakers, inbox and parker, under every order of two or three threads' steps.
//! Run it with `.ci/run loom`.
//!
//! A lost wake shows as a deadlock. loom also reports a task or a home that is leaked, and a use of
//! a task that races with freeing it.

#![cfg(loom)]

use std::cell::Cell;
use std::future::{pending, poll_fn};
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Poll, Waker};

use coro_core::Scheduler;
use coro_core::task::{Builder, Priority};
use loom::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use loom::thread;

/// `LOOM_MAX_PREEMPTIONS` overrides how often an order may interrupt a thread that could go on.
fn model(preemptions: usize, body: fn()) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound.get_or_insert(preemptions);
    model.check(body);
}

/// Ready once each of `threads` has done `rounds` of "add one, then wake". They start in the first
/// poll, so a wake can fall in a poll, between two, or in the scheduler's sleep.
fn count_remotely(threads: usize, rounds: usize) -> impl Future<Output = ()> {
    // Relaxed, so that only the wake makes an addition visible.
    let count = Arc::new(AtomicUsize::new(0));
    let mut unstarted = 0..threads;
    poll_fn(move |cx| {
        for _ in &mut unstarted {
            let (count, waker) = (count.clone(), cx.waker().clone());
            thread::spawn(move || {
                for _ in 0..rounds {
                    count.fetch_add(1, Relaxed);
                    waker.wake_by_ref();
                }
            });
        }
        if count.load(Relaxed) == threads * rounds { Poll::Ready(()) } else { Poll::Pending }
    })
}

/// Spawns a task, runs it until it goes on with `rest`, and gives the only other reference to it.
fn waker_of(scheduler: &Scheduler, rest: impl Future<Output = ()> + 'static) -> Waker {
    let slot = Rc::new(Cell::new(None));
    let shared = slot.clone();
    // A higher task runs before the future of `block_on`.
    let task = async move {
        shared.set(Some(poll_fn(|cx| Poll::Ready(cx.waker().clone())).await));
        rest.await;
    };
    Builder::new().name("subject").priority(Priority::High).spawn_on(task, scheduler);
    scheduler.block_on(async {});
    slot.take().unwrap()
}

#[test]
fn a_wake_during_or_after_a_poll_is_never_lost() {
    model(3, || {
        let scheduler = Scheduler::new();
        let mut task = scheduler.spawn(count_remotely(1, 1));
        scheduler.block_on(&mut task).unwrap();
    });
}

#[test]
fn a_wake_that_merges_with_an_earlier_one_is_not_lost() {
    model(3, || Scheduler::new().block_on(count_remotely(1, 2)));
}

#[test]
fn wakes_from_two_threads_are_not_lost() {
    model(2, || Scheduler::new().block_on(count_remotely(2, 1)));
}

#[test]
fn wakes_of_two_tasks_share_the_inbox() {
    model(2, || {
        let scheduler = Scheduler::new();
        let tasks = [(); 2].map(|()| scheduler.spawn(count_remotely(1, 1)));
        scheduler.run();
        assert!(tasks.iter().all(|task| task.status() == coro_core::TaskStatus::Fulfilled));
    });
}

#[test]
fn clones_and_drops_on_both_threads_free_an_ended_task_once() {
    model(3, || {
        let scheduler = Scheduler::new();
        let waker = waker_of(&scheduler, async {});
        let remote = waker.clone();
        let cloner = thread::spawn(move || drop((remote.clone(), remote)));
        // The scheduler reads its inbox before it polls a low task.
        Builder::new().priority(Priority::Low).spawn_on(async {}, &scheduler);
        scheduler.run();
        drop((waker.clone(), waker));
        cloner.join().unwrap();
    });
}

#[test]
fn the_last_local_drop_races_with_a_remote_one() {
    model(3, || {
        let scheduler = Scheduler::new();
        let waker = waker_of(&scheduler, async {});
        let cloner = thread::spawn(move || (waker.clone(), waker));
        let (here, remote) = cloner.join().unwrap();
        thread::spawn(move || drop(remote));
        drop(here);
    });
}

#[test]
fn a_wake_races_with_the_schedulers_drop() {
    model(3, || {
        let scheduler = Scheduler::new();
        let waker = waker_of(&scheduler, pending());
        thread::spawn(move || waker.wake());
        drop(scheduler);
    });
}

#[test]
fn two_threads_and_a_waker_at_home_race_with_the_schedulers_drop() {
    model(2, || {
        let scheduler = Scheduler::new();
        let waker = waker_of(&scheduler, pending());
        let (woken, cloned) = (waker.clone(), waker.clone());
        thread::spawn(move || woken.wake());
        thread::spawn(move || drop(cloned.clone()));
        drop(scheduler);
        waker.wake();
    });
}
