//! The handle to a result that another thread makes.

use core::fmt;
use core::pin::Pin;
use core::task::{Context, Poll};
use std::sync::Arc;

use crate::JoinError;
use crate::contain::contain_panic;
use crate::scheduler::remote::Remote;
use crate::sync::remote::RemoteOneshot;

/// Where the result waits for the handle.
pub(super) type Output<T> = RemoteOneshot<Result<T, JoinError>>;

/// A task or a blocking closure, as its handle sees it.
pub(super) trait Joinable<T>: Remote {
    fn output(&self) -> &Output<T>;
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
        Arc::clone(&self.0).try_cancel();
    }

    /// Whether the task has ended, in any way, and its future has been dropped.
    pub fn is_finished(&self) -> bool {
        !self.0.output().is_waiting()
    }
}

impl<T> Future for JoinHandle<T> {
    type Output = Result<T, JoinError>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let result = self.0.output().poll_recv(cx);
        result.map(|result| result.expect("`JoinHandle` polled after it gave its result"))
    }
}

impl<T> Drop for JoinHandle<T> {
    fn drop(&mut self) {
        contain_panic(|| drop(self.0.output().close()));
    }
}

impl<T> fmt::Debug for JoinHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JoinHandle").field("is_finished", &self.is_finished()).finish()
    }
}
