use std::cell::Cell;
use std::sync::{Arc, Barrier, mpsc};
use std::thread;

use coro_core::threads::{self, Pool};
use coro_core::time::sleep;

use crate::fairness::yield_for_ever;
use crate::support::{hold, ms, on_drop, own_waker};
use crate::waiting::{PATIENCE, eventually, join};

/// Has each worker's thread hold a share of the result until it ends.
fn mark_threads(pool: &Pool, workers: usize) -> Arc<Barrier> {
    thread_local!(static MARK: Cell<Option<Arc<Barrier>>> = const { Cell::new(None) });
    let mark = Arc::new(Barrier::new(workers));
    let leave = |mark: Arc<Barrier>| async move {
        mark.wait();
        MARK.set(Some(mark));
    };
    let tasks: Vec<_> = (0..workers).map(|_| pool.spawn(leave(mark.clone()))).collect();
    tasks.into_iter().for_each(|task| join(task).unwrap());
    mark
}

#[test]
fn dropping_the_pool_drops_every_task_and_joins_its_threads() {
    let pool = Pool::new(3);
    let held = mark_threads(&pool, 3);
    let spawn = |kind: usize| {
        let held = held.clone();
        pool.spawn(async move {
            match kind % 3 {
                0 => hold(()).await,
                1 => sleep(ms(3_600_000)).await,
                _ => yield_for_ever().await,
            }
            drop(held);
        })
    };
    let mut tasks: Vec<_> = (0..30).map(spawn).collect();
    join(pool.spawn(sleep(ms(2)))).unwrap();
    tasks.extend((0..30).map(spawn));
    drop(pool);
    assert_eq!(Arc::strong_count(&held), 1);
    assert!(tasks.into_iter().all(|task| join(task).unwrap_err().is_cancelled()));
}

#[test]
fn a_task_can_drop_its_own_pool() {
    for workers in [1, 3] {
        let pool = Pool::new(workers);
        let held = mark_threads(&pool, workers);
        let other = pool.spawn(hold(held.clone()));
        let owner = pool.handle().spawn(async move { (drop(pool), 7).1 });
        assert_eq!(join(owner).unwrap(), 7);
        assert!(join(other).unwrap_err().is_cancelled());
        eventually(|| Arc::strong_count(&held) == 1);
    }
}

#[test]
fn an_aborted_tasks_destructor_can_drop_the_pool() {
    let pool = Pool::new(2);
    let held = mark_threads(&pool, 2);
    let owner = pool.handle().spawn(hold(pool));
    owner.abort();
    assert!(join(owner).unwrap_err().is_cancelled());
    eventually(|| Arc::strong_count(&held) == 1);
}

#[test]
fn wakers_and_handles_outlive_the_pool() {
    let pool = Pool::new(2);
    let (sender, wakers) = mpsc::channel();
    let task = pool.spawn(async move {
        sender.send(own_waker().await).unwrap();
        hold(()).await
    });
    let waker = wakers.recv_timeout(PATIENCE).unwrap();
    let handle = pool.handle();
    drop(pool);
    waker.wake_by_ref();
    task.abort();
    assert!(join(task).unwrap_err().is_cancelled());
    assert!(join(handle.spawn(async {})).unwrap_err().is_cancelled());
    thread::spawn(|| waker.wake()).join().unwrap();
}

#[test]
fn destructors_may_spawn_and_panic_during_the_shutdown() {
    let pool = Pool::new(2);
    let held = Arc::new(());
    let passed_on = held.clone();
    let panics = pool.spawn(hold(on_drop(|| panic!("in drop"))));
    pool.spawn(hold(on_drop(|| _ = threads::spawn(hold(passed_on)))));
    drop(pool);
    assert_eq!(Arc::strong_count(&held), 1);
    assert!(join(panics).unwrap_err().is_panic());
}

#[test]
fn spawns_and_wakes_that_race_with_the_shutdown_leave_nothing() {
    for seed in 0..100 {
        let pool = Pool::new(2);
        let (handle, held) = (pool.handle(), Arc::new(()));
        let (sender, wakers) = mpsc::channel();
        thread::scope(|scope| {
            scope.spawn(|| {
                for (held, sender) in vec![(held.clone(), sender); 100] {
                    handle.spawn(async move {
                        _ = sender.send(own_waker().await);
                        hold(held).await
                    });
                }
            });
            let mut wakers = wakers.into_iter();
            let early: Vec<_> =
                wakers.by_ref().take(fastrand::Rng::with_seed(seed).usize(..50)).collect();
            scope.spawn(|| early.into_iter().for_each(|waker| waker.wake()));
            drop(pool);
        });
        assert_eq!(Arc::strong_count(&held), 1, "seed {seed}");
    }
}
