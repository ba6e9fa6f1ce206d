use std::future::{pending, poll_fn};
use std::panic::panic_any;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Poll, Waker};

use coro_core::threads::{self, Handle, Pool};
use coro_core::{async_fn, await_task, yield_now};

use crate::support::{WakeCount, hold, message, on_drop, panic_message, poll_with};
use crate::waiting::{Gate, eventually, join};

#[async_fn]
fn add_one(number: u32) -> u32 {
    yield_now!();
    number + 1
}

#[async_fn]
fn add_two(number: u32) -> u32 {
    await_task!(threads::spawn(add_one(number + 1))).unwrap()
}

#[test]
fn tasks_spawn_and_await_tasks() {
    let pool = Pool::new(2);
    assert_eq!(join(pool.spawn(add_two(1))).unwrap(), 3);
    assert_eq!(pool.block_on(add_two(2)), 4);
}

#[test]
fn block_on_runs_local_tasks_too() {
    let local = async { *coro_core::spawn(async { Rc::new(7) }).await.unwrap() };
    assert_eq!(Pool::new(1).block_on(local), 7);
}

#[test]
fn a_task_spawned_on_another_pool_runs_there() {
    let (first, second) = (Pool::new(1), Pool::new(1));
    let thread = || async { std::thread::current().id() };
    let other = second.handle();
    let from_first = join(first.spawn(async move { other.spawn(thread()).await.unwrap() }));
    assert_eq!(from_first.unwrap(), join(second.spawn(thread())).unwrap());
}

#[test]
fn a_panic_reaches_the_handle_and_spares_the_worker() {
    let pool = Pool::new(1);
    let error = join(pool.spawn(async { panic_any(7_u8) })).unwrap_err();
    assert_eq!(error.into_panic().downcast_ref(), Some(&7_u8));
    let gate = Gate::occupy(&pool);
    pool.spawn(async { on_drop(|| panic!("in a result that nobody wants")) });
    drop(gate);
    assert_eq!(join(pool.spawn(add_one(1))).unwrap(), 2);
}

#[test]
fn a_panic_in_an_aborted_futures_destructor_is_reported() {
    let pool = Pool::new(1);
    let task = pool.spawn(hold(on_drop(|| panic!("in drop"))));
    task.abort();
    assert_eq!(message(join(task).unwrap_err().into_panic()), "in drop");
}

#[test]
fn an_abort_drops_a_waiting_future_before_the_handle_hears() {
    let pool = Pool::new(1);
    let held = Arc::new(());
    let task = pool.spawn(hold(held.clone()));
    join(pool.spawn(async {})).unwrap();
    task.abort();
    assert!(join(task).unwrap_err().is_cancelled());
    assert_eq!(Arc::strong_count(&held), 1);
}

#[test]
fn a_task_aborted_in_the_queue_is_never_polled() {
    let pool = Pool::new(1);
    let gate = Gate::occupy(&pool);
    let task = pool.spawn(async { panic!("polled") });
    task.abort();
    drop(gate);
    assert!(join(task).unwrap_err().is_cancelled());
}

#[test]
fn an_abort_during_a_poll_counts_only_if_the_task_goes_on() {
    let pool = Pool::new(1);
    for goes_on in [false, true] {
        let (gate, wait) = Gate::new();
        let task = pool.spawn(async move {
            wait();
            if goes_on {
                pending::<()>().await;
            }
        });
        let gate = gate.until_reached();
        task.abort();
        drop(gate);
        assert_eq!(join(task).is_err_and(|error| error.is_cancelled()), goes_on);
    }
}

#[test]
fn only_the_latest_waker_of_a_handle_is_woken() {
    let pool = Pool::new(1);
    let gate = Gate::occupy(&pool);
    let mut task = pool.spawn(async { 7 });
    let counts = [(); 2].map(|()| Arc::new(WakeCount::default()));
    for count in &counts {
        assert!(poll_with(&mut task, &count.clone().into()).is_pending());
    }
    drop(gate);
    eventually(|| counts[1].get() == 1);
    assert_eq!(counts[0].get(), 0);
    assert!(matches!(poll_with(&mut task, Waker::noop()), Poll::Ready(Ok(7))));
}

#[test]
fn a_waker_does_not_keep_a_detached_result() {
    let pool = Pool::new(1);
    let held = Arc::new(());
    let result = held.clone();
    let (sender, wakers) = std::sync::mpsc::channel();
    pool.spawn(poll_fn(move |cx| {
        sender.send(cx.waker().clone()).unwrap();
        Poll::Ready(result.clone())
    }));
    let waker = wakers.recv().unwrap();
    eventually(|| Arc::strong_count(&held) == 1);
    waker.wake();
}

#[test]
fn what_needs_a_scheduler_says_so_in_a_pool_task() {
    let pool = Pool::new(1);
    let cases: [(fn(), &str); 5] = [
        (|| _ = coro_core::spawn(async {}), "use `threads::spawn`"),
        (|| _ = coro_core::spawn_blocking(|| ()), "`threads::spawn_blocking`"),
        (coro_core::time::pause, "`time::pause`"),
        (|| coro_core::block_on(async {}), "await the future instead"),
        (coro_core::run, "await the future instead"),
    ];
    for (call, advice) in cases {
        let said = message(join(pool.spawn(async move { call() })).unwrap_err().into_panic());
        assert!(said.contains(advice), "{said}");
    }
}

#[test]
fn spawn_needs_a_pool_and_a_pool_needs_workers() {
    assert!(Handle::current().is_none());
    assert!(panic_message(|| threads::spawn(async {})).contains("only in a pool's task"));
    for workers in [0, usize::MAX] {
        assert!(panic_message(|| Pool::new(workers)).contains("from 1 to 1024"));
    }
}
