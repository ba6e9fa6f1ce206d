//! The handle to a result that another thread makes.

use core::pin::Pin;
use core::task::{Context, Poll, Waker, ready};
use core::{fmt, mem};
use std::sync::{Arc, Mutex};

use crate::contain::contain_panic;
use crate::driver::lock;
use crate::{JoinError, budget};

/// A task or a blocking closure, as its handle sees it.
pub(super) trait Joinable<T>: Send + Sync {
    fn outcome(&self) -> &Outcome<T>;
    fn abort(self: Arc<Self>);
}

/// Where the result waits for the handle. No waker or destructor runs under its lock.
pub(super) struct Outcome<T>(Mutex<Stage<T>>);

enum Stage<T> {
    Awaited(Option<Waker>),
    Ready(Result<T, JoinError>),
    /// The handle has taken the result, or was dropped.
    Over,
}

impl<T> Outcome<T> {
    pub(super) fn new() -> Self {
        Self(Mutex::new(Stage::Awaited(None)))
    }

    /// Never panics.
    pub(super) fn settle(&self, result: Result<T, JoinError>) {
        let mut stage = lock(&self.0);
        let Stage::Awaited(waker) = &mut *stage else {
            drop(stage);
            return contain_panic(|| drop(result));
        };
        let waker = waker.take();
        *stage = Stage::Ready(result);
        drop(stage);
        if let Some(waker) = waker {
            contain_panic(|| waker.wake());
        }
    }

    fn poll_settled(&self, waker: &Waker) -> Poll<()> {
        match &*lock(&self.0) {
            Stage::Awaited(Some(kept)) if kept.will_wake(waker) => return Poll::Pending,
            Stage::Awaited(_) => {}
            _ => return Poll::Ready(()),
        }
        let mut waker = Some(waker.clone());
        let Stage::Awaited(kept) = &mut *lock(&self.0) else { return Poll::Ready(()) };
        mem::swap(kept, &mut waker);
        Poll::Pending
    }

    fn end(&self) -> Stage<T> {
        mem::replace(&mut lock(&self.0), Stage::Over)
    }
}

/// A future of the result of a pool's task or a blocking closure. Any thread and any executor may
/// await it.
///
/// ```
/// let handle = coro_core::threads::spawn_blocking(|| 6 * 7);
/// let elsewhere = std::thread::spawn(|| coro_core::block_on(handle));
/// assert_eq!(elsewhere.join().unwrap().unwrap(), 42);
/// ```
///
/// # Cancellation
///
/// Dropping the handle detaches the task: it runs on, and its result is dropped. To give up waiting
/// and keep the result, await `&mut handle`.
pub struct JoinHandle<T>(pub(super) Arc<dyn Joinable<T>>);

impl<T> JoinHandle<T> {
    /// Cancels the task: at its next turn a worker drops its future instead of polling it.
    ///
    /// A task that has ended, or that ends in the poll now under way, keeps its result. So does a
    /// blocking closure that has started, since nothing can stop it.
    pub fn abort(&self) {
        Arc::clone(&self.0).abort();
    }

    /// Whether the task has ended, in any way, and its future has been dropped.
    pub fn is_finished(&self) -> bool {
        !matches!(*lock(&self.0.outcome().0), Stage::Awaited(_))
    }
}

impl<T> Future for JoinHandle<T> {
    type Output = Result<T, JoinError>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let outcome = self.0.outcome();
        ready!(outcome.poll_settled(cx.waker()));
        ready!(budget::proceed(cx));
        match outcome.end() {
            Stage::Ready(result) => Poll::Ready(result),
            _ => panic!("`JoinHandle` polled after it gave its result"),
        }
    }
}

impl<T> Drop for JoinHandle<T> {
    fn drop(&mut self) {
        let stage = self.0.outcome().end();
        contain_panic(|| drop(stage));
    }
}

impl<T> fmt::Debug for JoinHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JoinHandle").field("is_finished", &self.is_finished()).finish()
    }
}
