//! A panic stays where it happened.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Poll, Wake};

use coro_core::{Scheduler, TaskStatus, block_on, run, spawn};

use crate::support::*;

fn bomb() -> impl Sized + Send {
    on_drop(|| panic!("in drop"))
}

/// Owns `value` outside of `poll`, so that only the scheduler drops it.
fn owning<V, T>(value: V, poll: fn() -> Poll<T>) -> impl Future<Output = T> {
    poll_fn(move |_| {
        let _ = &value;
        poll()
    })
}

#[test]
fn a_panic_fails_its_own_task_and_no_other() {
    let bad = spawn(async { panic!("in poll") });
    let good = spawn(yield_now());
    run();
    assert_eq!(bad.status(), TaskStatus::Rejected);
    assert_eq!(good.status(), TaskStatus::Fulfilled);
    let error = block_on(bad).unwrap_err();
    assert!(error.is_panic() && !error.is_cancelled());
    assert_eq!(message(error.into_panic()), "in poll");
}

#[test]
fn a_panic_in_the_futures_destructor_fails_its_task() {
    let finished = spawn(owning(bomb(), || Poll::Ready(())));
    let aborted = spawn(hold(bomb()));
    aborted.abort();
    for task in [finished, aborted] {
        assert_eq!(message(block_on(task).unwrap_err().into_panic()), "in drop");
    }
}

#[test]
fn of_two_panics_the_first_is_reported() {
    let task = spawn(owning::<_, ()>(bomb(), || panic!("in poll")));
    assert_eq!(message(block_on(task).unwrap_err().into_panic()), "in poll");
}

#[test]
fn a_panic_in_dropping_an_unwanted_result_or_payload_is_contained() {
    spawn(async { bomb() });
    spawn(async { std::panic::panic_any(bomb()) });
    let kept = spawn(async { bomb() });
    run();
    assert_eq!(kept.status(), TaskStatus::Fulfilled);
    drop(kept);
}

#[test]
fn a_joiners_panicking_waker_is_contained() {
    struct Broken;
    impl Wake for Broken {
        fn wake(self: Arc<Self>) {
            panic!("in wake");
        }
    }
    let mut task = spawn(async { 3 });
    assert!(poll_with(&mut task, &Arc::new(Broken).into()).is_pending());
    run();
    assert_eq!(block_on(task).unwrap(), 3);
}

#[test]
fn tasks_outlive_a_panic_in_block_on() {
    let task = spawn(settle());
    let failing = async {
        yield_now().await;
        own_waker().await.wake();
        panic!("in main");
    };
    assert_eq!(panic_message(|| block_on(failing)), "in main");
    block_on(task).unwrap();
}

#[test]
fn a_panic_in_the_end_hook_comes_out_of_run_and_loses_no_task() {
    let scheduler = Scheduler::new();
    scheduler.on_task_end(|_| panic!("in hook"));
    let tasks = [1, 2].map(|n| scheduler.spawn(async move { n }));
    assert_eq!(panic_message(|| scheduler.run()), "in hook");
    scheduler.on_task_end(|_| {});
    scheduler.run();
    assert_eq!(tasks.map(|task| block_on(task).unwrap()), [1, 2]);
}

#[test]
fn blocking_inside_a_task_panics_and_says_why() {
    let ways: [fn(); 4] = [
        || block_on(async {}),
        run,
        || Scheduler::new().block_on(async {}),
        || Scheduler::new().run(),
    ];
    for way in ways {
        let in_task = block_on(spawn(async move { way() })).unwrap_err();
        assert!(in_task.to_string().contains("inside a task"), "{in_task}");
        assert!(panic_message(|| block_on(async { way() })).contains("await the future"));
    }
}
