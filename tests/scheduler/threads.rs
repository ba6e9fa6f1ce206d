//! Wakers on other threads.

use std::future::poll_fn;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier, mpsc};
use std::task::{Poll, Waker};
use std::thread;

use coro_core::{Scheduler, block_on, run, spawn};

use crate::support::*;

/// Waits for a new thread to call `prepare` and then wake the task.
async fn woken_from_afar(prepare: fn()) {
    let done = Arc::new(AtomicBool::new(false));
    let (flag, waker) = (done.clone(), own_waker().await);
    let worker = thread::spawn(move || {
        prepare();
        // Relaxed, because the wake itself must publish it.
        flag.store(true, Relaxed);
        waker.wake();
    });
    until(|| done.load(Relaxed)).await;
    worker.join().unwrap();
}

async fn until(condition: impl Fn() -> bool) {
    poll_fn(|_| match condition() {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await
}

#[test]
fn an_idle_scheduler_polls_nothing_until_another_thread_wakes_it() {
    let wait = || count_polls(woken_from_afar(|| thread::sleep(ms(20))));
    assert!(block_on(wait()) <= 2);
    assert!(block_on(spawn(wait())).unwrap() <= 2);
}

#[test]
fn a_busy_scheduler_still_reads_its_inbox() {
    spawn(async {
        loop {
            yield_now().await;
        }
    });
    block_on(woken_from_afar(|| thread::sleep(ms(5))));
}

#[test]
fn a_task_that_parks_the_thread_does_not_swallow_a_wake() {
    let mut polled = false;
    block_on(poll_fn(|cx| {
        if std::mem::replace(&mut polled, true) {
            return Poll::Ready(());
        }
        let waker = cx.waker().clone();
        thread::spawn(|| waker.wake()).join().unwrap();
        thread::park_timeout(ms(1));
        Poll::Pending
    }));
}

#[test]
fn no_wake_is_lost_in_many_round_trips() {
    for _ in 0..4 {
        let answered = Arc::new(AtomicUsize::new(0));
        let (requests, inbox) = mpsc::channel::<Waker>();
        let counter = answered.clone();
        thread::spawn(move || {
            for waker in inbox {
                counter.fetch_add(1, Relaxed);
                waker.wake();
            }
        });
        spawn(async move {
            for round in 1..=2_000 {
                requests.send(own_waker().await).unwrap();
                until(|| answered.load(Relaxed) == round).await;
            }
        });
    }
    run();
}

#[test]
fn wakes_from_another_thread_merge_and_wait_for_the_next_run() {
    let probe = Probe::default();
    spawn(probe.task());
    block_on(settle());
    for polls in [2, 3] {
        let waker = probe.take_waker();
        let flood = move || (0..1_000).for_each(|_| waker.wake_by_ref());
        thread::spawn(flood).join().unwrap();
        block_on(settle());
        assert_eq!(probe.polls(), polls);
    }
}

#[test]
fn a_waker_cloned_on_one_thread_works_after_the_original_is_dropped_on_another() {
    let probe = Probe::default();
    spawn(probe.task());
    block_on(settle());
    let waker = probe.take_waker();
    let mut clones = thread::spawn(move || vec![waker; 10]).join().unwrap();
    clones.truncate(1);
    clones[0].wake_by_ref();
    block_on(settle());
    assert_eq!(probe.polls(), 2);
}

#[test]
fn wakers_may_race_with_the_end_of_their_task_and_scheduler() {
    for round in 0..300 {
        let (log, probe) = (Log::default(), Probe::default());
        let scheduler = Scheduler::new();
        let task = scheduler.spawn(probe.task());
        scheduler.spawn(hold(log.on_drop("dropped")));
        scheduler.block_on(yield_now());
        let start = Barrier::new(3);
        thread::scope(|scope| {
            for waker in vec![probe.take_waker(); 2] {
                scope.spawn(|| {
                    start.wait();
                    for clone in vec![waker; 20] {
                        clone.wake_by_ref();
                        drop(clone.clone());
                        clone.wake();
                    }
                });
            }
            start.wait();
            if round % 2 == 0 {
                task.abort();
                scheduler.block_on(settle());
            }
            drop((scheduler, task, probe));
        });
        assert_eq!(log.take(), ["dropped"]);
    }
}
