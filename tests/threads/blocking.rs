use std::panic::panic_any;
use std::sync::{Arc, Barrier, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use coro_core::threads::{self, BlockingPool, Pool};
use coro_core::time::{self, Instant};
use coro_core::{JoinHandle, Scheduler, block_on, run, spawn, spawn_blocking};

use crate::support::{hold, ms, on_drop, panic_message, settle};
use crate::waiting::{Gate, PATIENCE, eventually, join};

/// For the tests that count on, or use up, the room in the shared pool.
static ROOM: Mutex<()> = Mutex::new(());

#[test]
fn a_closure_starts_before_any_scheduler_runs() {
    let (sender, receiver) = mpsc::channel();
    let handle: JoinHandle<u8> = spawn_blocking(move || {
        sender.send(thread::current().id()).unwrap();
        7
    });
    assert_ne!(receiver.recv_timeout(PATIENCE).unwrap(), thread::current().id());
    assert_eq!(block_on(handle).unwrap(), 7);
}

#[test]
fn tasks_run_while_a_closure_blocks() {
    let (gate, wait) = Gate::new();
    block_on(async {
        let blocked = spawn_blocking(wait);
        spawn(time::sleep(ms(2))).await.unwrap();
        assert!(!blocked.is_finished());
        drop(gate);
        blocked.await.unwrap();
    });
}

#[test]
fn a_panic_reaches_the_handle_with_its_payload() {
    let local = block_on(spawn_blocking(|| panic_any(7_u8))).unwrap_err();
    let sent = join(threads::spawn_blocking(|| panic_any(7_u8))).unwrap_err();
    for error in [local, sent] {
        assert_eq!(error.into_panic().downcast_ref(), Some(&7_u8));
    }
}

#[test]
fn an_abort_is_too_late_once_the_closure_has_started() {
    let (gate, wait) = Gate::new();
    let handle = spawn_blocking(|| (wait(), 7).1);
    let gate = gate.until_reached();
    handle.abort();
    block_on(settle());
    assert!(!handle.is_finished());
    drop(gate);
    assert_eq!(block_on(handle).unwrap(), 7);
}

#[test]
fn past_512_closures_wait_and_can_be_aborted() {
    let _room = ROOM.lock();
    let start_one = |_| {
        let (gate, wait) = Gate::new();
        spawn_blocking(wait);
        gate.until_reached()
    };
    let gates: Vec<_> = (0..512).map(start_one).collect();
    let (sender, receiver) = mpsc::channel();
    let [aborted, kept] = ["aborted", "kept"].map(|name| {
        let sender = sender.clone();
        spawn_blocking(move || sender.send(name).unwrap())
    });
    drop(sender);
    assert!(receiver.recv_timeout(ms(20)).is_err());
    // The scheduler is not running, and the abort must not wait for it.
    aborted.abort();
    drop(gates);
    assert_eq!(Vec::from_iter(receiver), ["kept"]);
    assert!(block_on(aborted).unwrap_err().is_cancelled());
    block_on(kept).unwrap();
}

#[test]
fn closures_that_wait_for_each_other_all_get_a_thread() {
    let _room = ROOM.lock();
    let barrier = Arc::new(Barrier::new(64));
    let meet = |barrier: Arc<Barrier>| threads::spawn_blocking(move || barrier.wait().is_leader());
    let handles: Vec<_> = (0..64).map(|_| meet(barrier.clone())).collect();
    let leaders = handles.into_iter().map(|handle| usize::from(join(handle).unwrap()));
    assert_eq!(leaders.sum::<usize>(), 1);
}

#[test]
fn idle_threads_leave_and_new_ones_come() {
    let pool = BlockingPool::new(4, ms(5));
    for round in 0..3 {
        let handles: Vec<_> = (0..20).map(|n| pool.spawn(move || n + round)).collect();
        assert!(pool.threads() <= 4);
        let sum: i32 = handles.into_iter().map(|handle| join(handle).unwrap()).sum();
        assert_eq!(sum, 190 + 20 * round);
        eventually(|| pool.threads() == 0);
    }
}

#[test]
fn a_dropped_pool_runs_what_is_left_in_order() {
    let pool = BlockingPool::new(1, Duration::MAX);
    let (gate, wait) = Gate::new();
    pool.spawn(wait);
    let (sender, receiver) = mpsc::channel();
    for (n, sender) in vec![sender; 5].into_iter().enumerate() {
        pool.spawn(move || sender.send(n).unwrap());
    }
    drop((pool, gate));
    assert_eq!(Vec::from_iter(receiver), [0, 1, 2, 3, 4]);
}

#[test]
fn an_unwanted_result_that_panics_costs_no_thread() {
    let pool = BlockingPool::new(1, PATIENCE);
    let (gate, wait) = Gate::new();
    pool.spawn(|| (wait(), on_drop(|| panic!("in the result"))));
    drop(gate);
    assert_eq!(join(pool.spawn(|| 7)).unwrap(), 7);
}

#[test]
fn a_pool_of_no_threads_is_refused() {
    assert!(panic_message(|| BlockingPool::new(0, ms(1))).contains("at least one thread"));
}

#[test]
fn run_waits_for_a_detached_closure() {
    let (sender, receiver) = mpsc::channel();
    spawn_blocking(move || (thread::sleep(ms(5)), sender.send(7)));
    run();
    assert_eq!(receiver.try_recv(), Ok(7));
}

#[test]
fn a_closure_outlives_its_scheduler() {
    let (gate, wait) = Gate::new();
    let (sender, receiver) = mpsc::channel();
    Scheduler::new().block_on(async { _ = spawn_blocking(move || (wait(), sender.send(7))) });
    drop(gate);
    assert_eq!(receiver.recv_timeout(PATIENCE), Ok(7));
}

#[test]
fn a_pool_task_can_block_elsewhere() {
    let pool = Pool::new(1);
    let (gate, wait) = Gate::new();
    let blocked = pool.spawn(async { threads::spawn_blocking(wait).await.unwrap() });
    join(pool.spawn(async { drop(gate) })).unwrap();
    join(blocked).unwrap();
}

#[test]
fn a_paused_clock_waits_for_closures_and_then_jumps() {
    time::pause();
    let start = Instant::now();
    for round in 0..200 {
        let work = move || thread::sleep(ms(u64::from(round == 0) * 10));
        let outside = spawn_blocking(work);
        block_on(async {
            time::timeout(ms(1), outside).await.unwrap().unwrap();
            time::timeout(ms(1), spawn_blocking(work)).await.unwrap().unwrap();
            time::timeout(ms(1), threads::spawn_blocking(work)).await.unwrap().unwrap();
        });
    }
    assert_eq!(start.elapsed(), Duration::ZERO);
    spawn_blocking(|| panic!("this must free the clock too"));
    spawn_blocking(|| ()).abort();
    block_on(time::sleep(Duration::from_secs(3_600)));
    assert_eq!(start.elapsed(), Duration::from_secs(3_600));
}

#[test]
fn a_closure_does_not_inherit_the_clock_of_the_one_before() {
    let pool = BlockingPool::new(1, PATIENCE);
    // `pause` panics if the clock is paused already.
    join(pool.spawn(time::pause)).unwrap();
    join(pool.spawn(|| [time::pause(), time::pause()])).unwrap_err();
    let (gate, wait) = Gate::new();
    pool.spawn(|| (wait(), on_drop(time::pause)));
    drop(gate);
    join(pool.spawn(time::pause)).unwrap();
}

#[test]
fn a_closures_unfinished_tasks_are_dropped_before_its_result_comes() {
    let pool = BlockingPool::new(1, PATIENCE);
    let held = Arc::new(());
    let task = hold(held.clone());
    join(pool.spawn(|| _ = spawn(task))).unwrap();
    assert_eq!(Arc::strong_count(&held), 1);
    join(pool.spawn(run)).unwrap();
}
