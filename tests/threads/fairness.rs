use std::sync::{Arc, Barrier};

use coro_core::threads::{self, Pool};
use coro_core::time::{Instant, sleep, sleep_until};

use crate::support::{ms, yield_now};
use crate::waiting::{Gate, join};

pub async fn yield_for_ever() {
    loop {
        yield_now().await;
    }
}

/// Spawns a task on its own worker, and then blocks that worker until the task has run.
async fn wait_for_a_thief() {
    let (gate, wait) = Gate::new();
    threads::spawn(async { drop(gate) });
    wait();
}

#[test]
fn an_idle_worker_takes_the_tasks_of_a_stuck_one() {
    let pool = Pool::new(2);
    for _ in 0..200 {
        join(pool.spawn(wait_for_a_thief())).unwrap();
    }
}

#[test]
fn a_busy_worker_takes_them_too() {
    let pool = Pool::new(2);
    for _ in 0..8 {
        pool.spawn(yield_for_ever());
    }
    for _ in 0..20 {
        join(pool.spawn(wait_for_a_thief())).unwrap();
    }
}

#[test]
fn a_burst_of_tasks_rouses_every_worker() {
    let pool = Pool::new(4);
    for _ in 0..50 {
        let barrier = Arc::new(Barrier::new(4));
        let meet = move || {
            let barrier = barrier.clone();
            threads::spawn(async move { _ = barrier.wait() })
        };
        let tasks = join(pool.spawn(async move { [meet(), meet(), meet(), meet()] })).unwrap();
        tasks.into_iter().for_each(|task| join(task).unwrap());
    }
}

#[test]
fn tasks_that_never_wait_starve_nobody() {
    let pool = Pool::new(1);
    pool.spawn(yield_for_ever());
    pool.spawn(async {
        let past = Instant::now();
        loop {
            sleep_until(past).await;
        }
    });
    pool.spawn(async {
        loop {
            threads::spawn(async {}).await.unwrap();
        }
    });
    for _ in 0..3 {
        join(pool.spawn(sleep(ms(2)))).unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn idle_workers_neither_spin_nor_wake() {
    use std::fs;
    use std::path::Path;

    let pool = Pool::new(3);
    let barrier = Arc::new(Barrier::new(3));
    let find_worker = |barrier: Arc<Barrier>| async move {
        barrier.wait();
        Path::new("/proc").join(fs::read_link("/proc/thread-self").unwrap()).join("status")
    };
    let tasks = [(); 3].map(|()| pool.spawn(find_worker(barrier.clone())));
    let workers = tasks.map(|task| join(task).unwrap());
    pool.spawn(sleep(ms(3_600_000)));

    let activity = || -> Vec<String> {
        let status: String = workers.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
        let is_telling = |line: &&str| line.starts_with("State:") || line.contains("ctxt_switches");
        status.lines().filter(is_telling).map(String::from).collect()
    };
    crate::waiting::eventually(|| {
        let before = activity();
        std::thread::sleep(ms(200));
        before.iter().filter(|line| line.contains("sleeping")).count() == 3 && activity() == before
    });
}
