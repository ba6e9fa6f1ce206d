//! embassy has neither join handles nor a heap, so it runs the same loops from tasks in storage
//! that is set aside, and is polled until they have reported.

use std::cell::Cell;

use coro_native::{async_fn, yield_now};
use embassy_executor::raw::{Executor, TaskStorage};
use embassy_sync::blocking_mutex::raw::NoopRawMutex;
use embassy_sync::channel::Channel;

include!("../../bodies/yielder.rs");

/// `Run::until` never sleeps, so there is nothing to rouse.
#[unsafe(export_name = "__pender")]
fn pender(_context: *mut ()) {}

struct Run {
    executor: Executor,
    done: Cell<u64>,
}

impl Run {
    fn new() -> &'static Self {
        let executor = Executor::new(std::ptr::null_mut());
        Box::leak(Box::new(Self { executor, done: Cell::new(0) }))
    }

    fn spawn<F: Future + 'static>(&'static self, future: F) {
        let storage = Box::leak(Box::new(TaskStorage::new()));
        self.executor.spawner().spawn(storage.spawn(|| future).unwrap());
    }

    fn until(&'static self, operations: u64) -> u64 {
        while self.done.get() < operations {
            // SAFETY: no task polls the executor, so the call is not reentrant.
            unsafe { self.executor.poll() };
        }
        assert_eq!(self.done.get(), operations);
        operations
    }
}

pub fn switch(tasks: u64) -> u64 {
    let run = Run::new();
    for _ in 0..tasks {
        run.spawn(async {
            let yields = yielder().await;
            run.done.set(run.done.get() + yields);
        });
    }
    run.until(tasks * YIELDS)
}

pub fn round_trips(trips: u64) -> u64 {
    let run = Run::new();
    let channel = || &*Box::leak(Box::new(Channel::<NoopRawMutex, u64, 1>::new()));
    let (questions, answers) = (channel(), channel());
    run.spawn(async move {
        for _ in 0..trips {
            let number = questions.receive().await;
            answers.send(number + 1).await;
        }
    });
    run.spawn(async move {
        let mut number = 0;
        for _ in 0..trips {
            questions.send(number).await;
            number = answers.receive().await;
        }
        run.done.set(number);
    });
    run.until(trips)
}
