//! What is allocated, and that all of it comes back.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Poll, Waker};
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
fn many_wakers_are_all_counted() {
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

#[test]
fn a_million_parked_tasks_run_to_the_end_and_give_their_memory_back() {
    const TASKS: usize = 1_000_000;
    thread_local! {
        static WAKERS: RefCell<Vec<Waker>> = const { RefCell::new(Vec::new()) };
        static ENDED: Cell<usize> = const { Cell::new(0) };
    }
    let park_once = || {
        let mut was_parked = false;
        poll_fn(move |cx| {
            if std::mem::replace(&mut was_parked, true) {
                ENDED.set(ENDED.get() + 1);
                return Poll::Ready(());
            }
            WAKERS.with_borrow_mut(|wakers| wakers.push(cx.waker().clone()));
            Poll::Pending
        })
    };

    let scheduler = Scheduler::new();
    WAKERS.set(Vec::with_capacity(TASKS));
    let parked = bytes_kept_by(|| {
        (0..TASKS).for_each(|_| drop(scheduler.spawn(park_once())));
        scheduler.block_on(yield_now());
    });
    assert_eq!((WAKERS.with_borrow(Vec::len), ENDED.get()), (TASKS, 0));
    // The header, and room for the result.
    assert_eq!(parked as usize, TASKS * (size_of::<[usize; 8]>() + 8));

    let freed = bytes_kept_by(|| {
        WAKERS.with_borrow_mut(|wakers| wakers.drain(..).for_each(Waker::wake));
        scheduler.run();
    });
    assert_eq!((ENDED.get(), freed), (TASKS, -parked));
}

#[test]
fn awaiting_a_handle_allocates_nothing_and_lets_the_waker_go() {
    let (scheduler, count) = (Scheduler::new(), Arc::new(WakeCount::default()));
    let waker = Waker::from(count.clone());
    let kept = bytes_kept_by(|| {
        let mut tasks = [(); 2].map(|()| scheduler.spawn(async {}));
        let before = ALLOCATIONS.get();
        for index in [0, 1, 0, 1] {
            assert!(poll_with(&mut tasks[index], &waker).is_pending());
        }
        assert_eq!(ALLOCATIONS.get() - before, 0);
        let [_awaited, detached] = tasks;
        drop(detached);
        scheduler.run();
    });
    assert_eq!((kept, count.get(), Arc::strong_count(&count)), (0, 1, 2));
}
