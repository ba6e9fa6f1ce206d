//! Threads for closures that block: one each, up to a limit.

use core::fmt;
use core::time::Duration;
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, LazyLock, Mutex, PoisonError};
use std::{format, io, thread};

use super::JoinHandle;
use super::job::{Job, Run};
use crate::driver::lock;

pub(crate) static GLOBAL: LazyLock<BlockingPool> =
    LazyLock::new(|| BlockingPool::new(512, Duration::from_secs(10)));

/// Runs `closure` on a thread where it may block, and gives a handle that is `Send`.
///
/// This is [`coro_core::spawn_blocking`](crate::spawn_blocking) for a pool's tasks. It uses the
/// same threads, and works anywhere.
///
/// # Cancellation
///
/// As for [`BlockingPool::spawn`], which also says when it panics.
pub fn spawn_blocking<T: Send + 'static>(
    closure: impl FnOnce() -> T + Send + 'static,
) -> JoinHandle<T> {
    GLOBAL.spawn(closure)
}

/// Threads for blocking closures, with limits of your own. Most programs need only
/// [`spawn_blocking`](crate::spawn_blocking).
///
/// Dropping it waits for nothing: its threads run the closures that are left, and then end.
///
/// ```
/// use coro_core::threads::BlockingPool;
/// use std::time::Duration;
///
/// let one_at_a_time = BlockingPool::new(1, Duration::from_secs(10));
/// let first = one_at_a_time.spawn(|| 1);
/// let second = one_at_a_time.spawn(|| 2);
/// assert_eq!(coro_core::block_on(second).unwrap(), 2);
/// assert!(first.is_finished());
/// ```
pub struct BlockingPool(Arc<Inner>);

struct Inner {
    max_threads: usize,
    keep_alive: Duration,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Arc<dyn Run>>,
    threads: usize,
    /// Threads that are running a closure. Each of the others will take one from the queue.
    busy: usize,
    is_dropped: bool,
}

impl BlockingPool {
    /// Makes a pool that starts threads as needed, up to `max_threads`, and lets each go once it
    /// has been idle for `keep_alive`.
    ///
    /// # Panics
    ///
    /// If `max_threads` is zero.
    #[track_caller]
    pub fn new(max_threads: usize, keep_alive: Duration) -> Self {
        assert!(max_threads > 0, "a `BlockingPool` needs at least one thread");
        let (state, changed) = Default::default();
        Self(Arc::new(Inner { max_threads, keep_alive, state, changed }))
    }

    /// Starts `closure` at once, or queues it if the pool is at its limit and every thread is busy.
    ///
    /// If a scheduler is running here, its [paused](crate::time::pause) clock waits for the closure.
    ///
    /// # Cancellation
    ///
    /// Dropping the handle lets the closure run on. [`JoinHandle::abort`] cancels it only if it has
    /// not started.
    ///
    /// # Panics
    ///
    /// If the pool has no thread and the system refuses to start one.
    pub fn spawn<T: Send + 'static>(
        &self,
        closure: impl FnOnce() -> T + Send + 'static,
    ) -> JoinHandle<T> {
        self.try_spawn(closure).unwrap_or_else(|error| panic!("{error}"))
    }

    pub(crate) fn try_spawn<T: Send + 'static>(
        &self,
        closure: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<JoinHandle<T>> {
        let job = Job::new(closure);
        let mut state = lock(&self.0.state);
        if state.queue.len() + state.busy >= state.threads && state.threads < self.0.max_threads {
            let inner = Arc::clone(&self.0);
            match thread::Builder::new()
                .name("coro-blocking".into())
                .spawn(move || inner.run_jobs())
            {
                Ok(_detached) => state.threads += 1,
                // One of those will get to it.
                Err(_) if state.threads > 0 => {}
                Err(error) => {
                    let reason = format!("cannot start a thread for a blocking call: {error}");
                    return Err(io::Error::new(error.kind(), reason));
                }
            }
        }
        state.queue.push_back(job.clone());
        drop(state);
        self.0.changed.notify_one();
        Ok(JoinHandle(job))
    }

    /// How many threads it has now, busy or idle.
    pub fn threads(&self) -> usize {
        lock(&self.0.state).threads
    }
}

impl Inner {
    fn run_jobs(&self) {
        let mut state = lock(&self.state);
        loop {
            let is_idle = |state: &mut State| state.queue.is_empty() && !state.is_dropped;
            let woken = self.changed.wait_timeout_while(state, self.keep_alive, is_idle);
            state = woken.unwrap_or_else(PoisonError::into_inner).0;
            let Some(job) = state.queue.pop_front() else { break };
            state.busy += 1;
            drop(state);
            job.run();
            state = lock(&self.state);
            state.busy -= 1;
        }
        state.threads -= 1;
    }
}

impl Drop for BlockingPool {
    fn drop(&mut self) {
        lock(&self.0.state).is_dropped = true;
        self.0.changed.notify_all();
    }
}

impl fmt::Debug for BlockingPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BlockingPool").field("threads", &self.threads()).finish_non_exhaustive()
    }
}
