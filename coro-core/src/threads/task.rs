//! A pool's task: one `Arc` that is its future, its result and its waker.
//!
//! A wake sets [`NOTIFIED`], and queues the task unless it is queued, running or over. A worker
//! trades that flag for [`RUNNING`], polls, and queues the task again if the flag is back.
//!
//! Invariant, *running-guards-body*: only the thread that set `RUNNING` touches the body, until it
//! clears the flag. A task that has ended keeps it.

use core::cell::UnsafeCell;
use core::mem::ManuallyDrop;
use core::pin::Pin;
use core::sync::atomic::AtomicU8;
use core::sync::atomic::Ordering::{AcqRel, Acquire};
use core::task::{Context, Poll, Waker};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::task::Wake;

use super::join::{Joinable, Output};
use super::owned_tasks::TaskKey;
use super::shared::Shared;
use crate::JoinError;
use crate::contain::contain_panic;
use crate::scheduler::error::drop_future;
use crate::scheduler::remote::Remote;

/// It is in a queue, or goes into one after the poll under way.
const NOTIFIED: u8 = 1;
const RUNNING: u8 = 2;
/// Drop the future at its next turn.
const ABORTED: u8 = 4;

/// A task of any type, as the queues hold it.
pub(super) type TaskRef = Arc<dyn Run>;

/// Neither method panics, and neither does anything to a task that is running or over.
pub(super) trait Run: Send + Sync {
    /// Polls the future once, and gives the task back if it was woken meanwhile.
    fn run(self: Arc<Self>, worker: usize) -> Option<TaskRef>;
    /// Drops the future without polling it.
    fn cancel(&self);
}

pub(super) struct Task<F: Future> {
    state: AtomicU8,
    pool: Arc<Shared>,
    body: UnsafeCell<Body<F>>,
    output: Output<F::Output>,
}

struct Body<F> {
    /// Pinned: it is only ever dropped where it lies.
    future: Option<F>,
    /// `None` until it first has to wait. Till then a queue or a worker has it.
    key: Option<TaskKey>,
}

// SAFETY: running-guards-body, so the future passes between threads but is never shared.
unsafe impl<F: Future<Output: Send> + Send> Sync for Task<F> {}

impl<F: Future<Output: Send> + Send + 'static> Task<F> {
    /// The caller queues it.
    pub(super) fn new(pool: Arc<Shared>, future: F) -> Arc<Self> {
        let body = UnsafeCell::new(Body { future: Some(future), key: None });
        Arc::new(Self { state: AtomicU8::new(NOTIFIED), pool, body, output: Output::new() })
    }

    /// Gives the flags as they were, or `None` if it is running or has ended.
    fn start_running(&self) -> Option<u8> {
        let running = |state| (state & RUNNING == 0).then_some(state & !NOTIFIED | RUNNING);
        self.state.fetch_update(AcqRel, Acquire, running).ok()
    }

    /// Sets `flags` with [`NOTIFIED`], queues the task if it was idle, and gives the old flags.
    fn schedule(self: &Arc<Self>, flags: u8) -> u8 {
        // Always a write, so that the next poll sees what came before this wake.
        let state = self.state.fetch_or(NOTIFIED | flags, AcqRel);
        if state & (NOTIFIED | RUNNING) == 0 {
            self.pool.queue(self.clone());
        }
        state
    }

    fn end(&self, body: &mut Body<F>, mut result: Result<F::Output, JoinError>) {
        drop_future(&mut result, || body.future = None);
        if let Some(key) = body.key.take() {
            self.pool.owned.remove(key);
        }
        contain_panic(|| self.output.send(result));
    }
}

impl<F: Future<Output: Send> + Send + 'static> Run for Task<F> {
    fn run(self: Arc<Self>, worker: usize) -> Option<TaskRef> {
        let state = self.start_running()?;
        // SAFETY: running-guards-body, and `body` is not used once the flag is cleared.
        let body = unsafe { &mut *self.body.get() };
        if state & ABORTED != 0 {
            self.end(body, Err(JoinError::cancelled()));
            return None;
        }

        // SAFETY: this copy of `self` is never dropped and is only lent, while `self` lives. That
        // spares each poll two changes of the count.
        let waker = ManuallyDrop::new(Waker::from(unsafe { core::ptr::read(&self) }));
        let poll = || {
            let future = body.future.as_mut().expect("a task that has ended is not polled");
            // SAFETY: it lies in the `Arc`, and is never moved out.
            unsafe { Pin::new_unchecked(future) }.poll(&mut Context::from_waker(&waker))
        };
        let result = match catch_unwind(AssertUnwindSafe(poll)) {
            Ok(Poll::Ready(output)) => Ok(output),
            Err(payload) => Err(JoinError::panicked(payload)),
            Ok(Poll::Pending) => {
                body.key.get_or_insert_with(|| self.pool.owned.insert(worker, self.clone()));
                let is_woken = self.state.fetch_and(!RUNNING, AcqRel) & NOTIFIED != 0;
                return is_woken.then_some(self);
            }
        };
        self.end(body, result);
        None
    }

    fn cancel(&self) {
        if self.start_running().is_some() {
            // SAFETY: running-guards-body.
            self.end(unsafe { &mut *self.body.get() }, Err(JoinError::cancelled()));
        }
    }
}

impl<F: Future<Output: Send> + Send + 'static> Wake for Task<F> {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.schedule(0);
    }
}

impl<F: Future<Output: Send> + Send + 'static> Joinable<F::Output> for Task<F> {
    fn output(&self) -> &Output<F::Output> {
        &self.output
    }
}

impl<F: Future<Output: Send> + Send + 'static> Remote for Task<F> {
    fn try_cancel(self: Arc<Self>) -> bool {
        self.schedule(ABORTED) & RUNNING == 0
    }
}
