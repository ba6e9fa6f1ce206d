//! What is allocated, and that all of it comes back.

use std::time::Duration;

use coro_core::time::sleep;
use coro_core::{Scheduler, spawn};

use crate::heap::*;
use crate::support::*;

#[test]
fn a_task_is_one_allocation_from_spawn_to_join() {
    Scheduler::new().block_on(async {
        let before = ALLOCATIONS.get();
        for _ in 0..100 {
            spawn(settle()).await.unwrap();
        }
        assert_eq!(ALLOCATIONS.get() - before, 100);
    });
}

#[test]
fn ended_tasks_are_freed_without_another_run() {
    let scheduler = Scheduler::new();
    let kept = bytes_kept_by(|| {
        let tasks: Vec<_> = (0..1_000).map(|_| scheduler.spawn(own_waker())).collect();
        scheduler.spawn(yield_now());
        scheduler.run();
        drop(tasks);
        scheduler.block_on(async { own_waker().await.wake() });
    });
    assert_eq!(kept, 0);
}

#[test]
fn a_dropped_scheduler_leaks_nothing_once_its_wakers_and_handles_go() {
    let kept = bytes_kept_by(|| {
        let scheduler = Scheduler::new();
        // A task that owns its own waker is a cycle, which only the scheduler can break.
        scheduler.spawn(async { hold(own_waker().await).await });
        let sleeping = scheduler.spawn(sleep(Duration::MAX));
        let joining = scheduler.spawn(sleeping);
        let waker = scheduler.block_on(scheduler.spawn(own_waker())).unwrap();
        drop(scheduler);
        waker.wake_by_ref();
        drop((waker.clone(), joining, waker));
    });
    assert_eq!(kept, 0);
}

#[test]
fn more_wakers_than_the_local_count_holds_are_all_counted() {
    let scheduler = Scheduler::new();
    let mut last = None;
    let alive = bytes_kept_by(|| {
        let waker = scheduler.block_on(own_waker());
        last = vec![waker; 200_000].pop();
    });
    assert!(alive > 0);
    assert_eq!(bytes_kept_by(|| drop(last)), -alive);
}

#[test]
fn cancelled_sleeps_give_their_memory_back() {
    Scheduler::new().block_on(async {
        let before = BYTES.get();
        let mut naps: Vec<_> = (0..20_000).map(|_| sleep(ms(3_600_000))).collect();
        for nap in &mut naps {
            assert!(poll_once(nap).await.is_pending());
        }
        drop(naps);
        // The empty queue keeps its root.
        assert!(BYTES.get() - before < 1_024);
    });
}
