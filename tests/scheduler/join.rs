//! Handles: results, status, abort and detach.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use coro_core::{JoinError, JoinHandle, TaskStatus, block_on, run, spawn};

use crate::support::*;

type Slot<T> = Rc<RefCell<Option<JoinHandle<T>>>>;

/// Spawns a task that can reach its own handle.
fn spawn_knowing_itself<F: Future + 'static>(
    make: impl FnOnce(Slot<F::Output>) -> F,
) -> Slot<F::Output> {
    let slot = Slot::default();
    slot.replace(Some(spawn(make(slot.clone()))));
    slot
}

#[test]
fn futures_and_results_may_be_local_large_or_over_aligned() {
    #[repr(align(256))]
    struct Aligned([u8; 300]);

    assert_eq!(*block_on(spawn(async { Rc::new(7) })).unwrap(), 7);
    let task = spawn(async {
        let value = Aligned([9; 300]);
        yield_now().await;
        assert_eq!((&raw const value).addr() % 256, 0);
        value
    });
    assert_eq!(block_on(task).unwrap().0, [9; 300]);
}

#[test]
fn status_goes_from_pending_through_running_to_fulfilled() {
    let slot = spawn_knowing_itself(|slot: Slot<TaskStatus>| async move {
        yield_now().await;
        slot.borrow().as_ref().unwrap().status()
    });
    let status = || slot.borrow().as_ref().unwrap().status();
    assert_eq!(status(), TaskStatus::Pending);
    block_on(yield_now());
    assert_eq!(status(), TaskStatus::Pending);
    run();
    assert_eq!(status(), TaskStatus::Fulfilled);
    assert_eq!(block_on(slot.take().unwrap()).unwrap(), TaskStatus::Running);
}

#[test]
fn dropping_a_handle_detaches_the_task_and_drops_its_result() {
    let log = Log::default();
    let result = log.on_drop("result");
    drop(spawn(async { result }));
    assert!(log.take().is_empty());
    run();
    assert_eq!(log.take(), ["result"]);
}

#[test]
fn an_untaken_result_is_dropped_with_the_handle() {
    let log = Log::default();
    let result = log.on_drop("result");
    let task = spawn(async { result });
    run();
    assert!(log.take().is_empty());
    drop(task);
    assert_eq!(log.take(), ["result"]);
}

#[test]
fn a_task_may_drop_its_own_handle() {
    let log = Log::default();
    let result = Box::new(log.on_drop("result")) as Box<dyn std::any::Any>;
    spawn_knowing_itself(|slot: Slot<Box<dyn std::any::Any>>| async move {
        drop(slot.take());
        result
    });
    run();
    assert_eq!(log.take(), ["result"]);
}

#[test]
fn abort_before_the_first_poll_never_polls() {
    let probe = Probe::default();
    let task = spawn(probe.task());
    task.abort();
    assert!(!task.is_finished());
    run();
    assert_eq!(task.status(), TaskStatus::Rejected);
    assert_eq!(probe.polls(), 0);
}

#[test]
fn abort_drops_a_parked_future_before_the_handle_is_ready() {
    let log = Log::default();
    let task = spawn(hold(log.on_drop("future")));
    block_on(settle());
    task.abort();
    task.abort();
    let error = block_on(task).unwrap_err();
    assert_eq!(log.take(), ["future"]);
    assert!(error.is_cancelled() && !error.is_panic());
    assert_eq!(error.to_string(), "task was cancelled");
    assert!(error.try_into_panic().is_err());
}

#[test]
fn a_task_that_aborts_itself_finishes_the_poll_it_is_in() {
    let log = Log::default();
    let inner = log.clone();
    let slot = spawn_knowing_itself(|slot: Slot<()>| async move {
        let _guard = inner.on_drop("dropped");
        slot.borrow().as_ref().unwrap().abort();
        inner.push("after abort");
        hold(()).await;
    });
    run();
    assert_eq!(log.take(), ["after abort", "dropped"]);
    assert!(block_on(slot.take().unwrap()).unwrap_err().is_cancelled());
}

#[test]
fn abort_after_the_end_keeps_the_result() {
    let task = spawn(async { 5 });
    run();
    task.abort();
    assert_eq!(block_on(task).unwrap(), 5);
}

#[test]
fn only_the_latest_waker_of_a_handle_is_woken() {
    let (old, new) = (Arc::<WakeCount>::default(), Arc::<WakeCount>::default());
    let mut task = spawn(async {});
    assert!(poll_with(&mut task, &old.clone().into()).is_pending());
    assert!(poll_with(&mut task, &new.clone().into()).is_pending());
    run();
    assert_eq!((old.get(), new.get()), (0, 1));
}

#[test]
fn polling_a_handle_after_its_result_panics() {
    let mut task = spawn(async { String::from("once") });
    assert_eq!(block_on(&mut task).unwrap(), "once");
    assert!(task.is_finished());
    assert!(panic_message(|| block_on(&mut task)).contains("polled after"));
}

#[test]
fn a_long_chain_of_joins_needs_no_deep_stack() {
    let mut last = spawn(async { 0 });
    for _ in 0..100_000 {
        last = spawn(async { last.await.unwrap() + 1 });
    }
    assert_eq!(block_on(last).unwrap(), 100_000);
}

#[test]
fn a_join_error_fits_in_a_shared_boxed_error() {
    let error: JoinError =
        block_on(spawn(async { std::panic::panic_any(String::from("code 0")) })).unwrap_err();
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert_eq!(boxed.to_string(), "task panicked: code 0");
}

#[test]
fn awaiting_many_finished_handles_gives_up_the_thread_and_loses_no_result() {
    let tasks: Vec<_> = (0..1_000).map(|number| spawn(async move { number })).collect();
    coro_core::run();
    let polls = block_on(count_polls(async {
        for (number, task) in tasks.into_iter().enumerate() {
            assert_eq!(task.await.unwrap(), number);
        }
    }));
    assert_eq!(polls, 1_000_usize.div_ceil(128));
}
