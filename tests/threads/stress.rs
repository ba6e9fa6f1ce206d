use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use coro_core::threads::{self, Pool};
use coro_core::time::sleep;
use fastrand::Rng;

use crate::support::{hold, yield_now};
use crate::waiting::join;

/// A tree of `size` tasks that wait in random ways. It gives the number of those that ran.
fn tree(seed: u64, size: usize, held: Arc<()>) -> Pin<Box<dyn Future<Output = usize> + Send>> {
    Box::pin(async move {
        let mut rng = Rng::with_seed(seed);
        let left = rng.usize(..size);
        let children = [left, size - 1 - left]
            .map(|size| (size > 0).then(|| threads::spawn(tree(rng.u64(..), size, held.clone()))));
        match rng.u8(..8) {
            0 => {
                let (start, nap) = (Instant::now(), Duration::from_micros(rng.u64(..1_500)));
                sleep(nap).await;
                assert!(start.elapsed() >= nap);
            }
            1 => {
                let doomed = threads::spawn(hold(held));
                if rng.bool() {
                    yield_now().await;
                }
                doomed.abort();
                assert!(doomed.await.unwrap_err().is_cancelled());
            }
            2 => assert_eq!(threads::spawn_blocking(move || seed).await.unwrap(), seed),
            3 => yield_now().await,
            _ => {}
        }
        let mut ran = 1;
        for child in children.into_iter().flatten() {
            ran += child.await.unwrap();
        }
        ran
    })
}

#[test]
fn every_task_of_a_random_tree_runs_once() {
    for seed in 0..40 {
        let pool = Pool::new(1 + seed as usize % 4);
        let held = Arc::new(());
        assert_eq!(join(pool.spawn(tree(seed, 500, held.clone()))).unwrap(), 500, "seed {seed}");
        assert_eq!(Arc::strong_count(&held), 1, "seed {seed}");
    }
}

#[test]
fn no_wake_is_lost_as_workers_fall_asleep() {
    for workers in 1..=3 {
        let pool = Pool::new(workers);
        let mut rng = Rng::with_seed(workers as u64);
        for round in 0..2_000 {
            (0..rng.u32(..1_000)).for_each(|_| std::hint::spin_loop());
            assert_eq!(join(pool.spawn(async move { round })).unwrap(), round);
        }
    }
}

#[test]
fn a_token_goes_round_a_ring_of_tasks() {
    let pool = Pool::new(3);
    let (first, mut last) = async_channel::bounded::<u32>(1);
    for _ in 0..10 {
        let (sender, next) = async_channel::bounded(1);
        let receiver = std::mem::replace(&mut last, next);
        pool.spawn(async move {
            while let Ok(token) = receiver.recv().await {
                sender.send(token + 1).await.unwrap();
            }
        });
    }
    let laps = pool.spawn(async move {
        let mut token = 0;
        for _ in 0..1_000 {
            first.send(token).await.unwrap();
            token = last.recv().await.unwrap();
        }
        token
    });
    assert_eq!(join(laps).unwrap(), 10_000);
}
