//! A large future is copied on the stack no more often than under tokio.

#[path = "../support/stack.rs"]
mod support;

use std::future::{Ready, ready};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use coro_core::task::Builder;
use coro_core::{JoinHandle, Scheduler, async_fn, await_task, block_on, spawn};

use support::{machine, native, with_stack_for};

#[test]
fn block_on_takes_three_times_the_future() {
    with_stack_for(3, || block_on(native()));
    with_stack_for(3, || block_on(machine()));
    with_stack_for(3, || Scheduler::new().block_on(machine()));
}

#[test]
fn spawn_takes_three_times_the_future() {
    with_stack_for(3, || block_on(spawn(native())).unwrap());
    with_stack_for(3, || block_on(spawn(machine())).unwrap());
    with_stack_for(3, || block_on(Builder::new().spawn(machine())).unwrap());
    with_stack_for(3, || {
        let scheduler = Scheduler::new();
        scheduler.block_on(scheduler.spawn(machine())).unwrap();
    });
    with_stack_for(3, || {
        let scheduler = Scheduler::new();
        scheduler.block_on(Builder::new().spawn_on(machine(), &scheduler)).unwrap();
    });
}

#[test]
fn a_machine_that_awaits_a_large_one_takes_four_times_the_future() {
    #[async_fn]
    fn parent() {
        await_task!(machine());
    }

    with_stack_for(4, || block_on(spawn(parent())).unwrap());
}

/// Runs its closure in `into_future`.
struct Convertible<F>(F);

impl<F: FnOnce() -> T, T> IntoFuture for Convertible<F> {
    type Output = T;
    type IntoFuture = Ready<T>;

    fn into_future(self) -> Ready<T> {
        ready(self.0())
    }
}

#[test]
fn block_on_calls_into_future_under_its_own_scheduler() {
    let scheduler = Scheduler::new();
    let task: JoinHandle<()> = scheduler.block_on(Convertible(|| spawn(async {})));
    scheduler.run();
    assert!(task.is_finished());
}

#[test]
fn what_is_spawned_is_dropped_once_even_if_into_future_panics() {
    let (scheduler, shared) = (Scheduler::new(), Rc::new(()));
    let [in_future, converted, lost] = [(); 3].map(|()| shared.clone());
    scheduler.spawn(async move { drop(in_future) });
    scheduler.spawn(Convertible(move || converted));
    let refuses = Convertible(move || -> u8 { panic!("it holds {lost:?}") });
    assert!(catch_unwind(AssertUnwindSafe(|| scheduler.spawn(refuses))).is_err());
    assert_eq!(Rc::strong_count(&shared), 3);
    scheduler.run();
    assert_eq!(Rc::strong_count(&shared), 1);
}
