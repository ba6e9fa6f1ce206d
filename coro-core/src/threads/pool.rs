//! The work-stealing pool, as its users see it.

use core::fmt;
use core::sync::atomic::Ordering::Relaxed;
use std::boxed::Box;
use std::sync::Arc;
use std::vec::Vec;
use std::{format, io, thread};

use super::JoinHandle;
use super::io_parker::IoParker;
use super::shared::Shared;
use super::worker::{Queue, Worker};
use crate::Scheduler;

scoped_tls::scoped_thread_local!(static ENTERED: Handle);

/// The most bytes of a future that lies in its task. A larger one gets a box of its own, as in tokio,
/// since it would be copied on the stack several times on the way there.
const MAX_UNBOXED: usize = 2048;

/// Spawns a future of type `$F`. A function would cost a debug build one more copy of it.
macro_rules! spawn_on {
    ($handle:expr, $future:ident: $F:ident) => {
        if const { size_of::<$F::IntoFuture>() > MAX_UNBOXED } {
            let boxed = Box::pin($future.into_future());
            $handle.0.spawn(boxed)
        } else {
            $handle.0.spawn($future.into_future())
        }
    };
}

/// Runs `Send` tasks on several threads. A worker that has none steals from the others.
///
/// Dropping the pool shuts it down. That waits for the polls under way, drops every unfinished
/// task, whose handle reports that it was cancelled, and joins the threads. If one of the pool's
/// own tasks drops it, that task's worker finishes the job when the poll returns.
///
/// ```
/// let pool = coro_core::threads::Pool::new(2);
/// let low = pool.spawn(async { (1..=50).sum::<u32>() });
/// let high = pool.spawn(async { (51..=100).sum::<u32>() });
/// assert_eq!(pool.block_on(low).unwrap() + pool.block_on(high).unwrap(), 5050);
/// ```
#[derive(Debug)]
pub struct Pool {
    handle: Handle,
    threads: Vec<thread::JoinHandle<()>>,
}

impl Pool {
    /// Starts `workers` threads. [`available_parallelism`](thread::available_parallelism) is a
    /// good number.
    ///
    /// # Panics
    ///
    /// Where [`try_new`](Self::try_new) gives an error.
    #[track_caller]
    pub fn new(workers: usize) -> Self {
        match Self::try_new(workers) {
            Ok(pool) => pool,
            Err(error) => panic!("cannot start a pool of {workers} workers: {error}"),
        }
    }

    /// Like [`new`](Self::new), for a number that comes from outside the program.
    ///
    /// # Errors
    ///
    /// If `workers` is not from 1 to 1,024, or the system refuses a thread or a descriptor.
    pub fn try_new(workers: usize) -> io::Result<Self> {
        if !(1..=1024).contains(&workers) {
            let reason = "a pool has from 1 to 1024 workers";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, reason));
        }
        let queues: Vec<_> = (0..workers).map(|_| Queue::new_fifo()).collect();
        let parker = Arc::new(IoParker::new()?);
        let shared = Shared::new(queues.iter().map(Queue::stealer).collect(), &parker);
        let mut pool = Self { handle: Handle(Arc::new(shared)), threads: Vec::new() };
        for (index, queue) in queues.into_iter().enumerate() {
            let (handle, parker) = (pool.handle.clone(), Arc::clone(&parker));
            let builder = thread::Builder::new().name(format!("coro-worker-{index}"));
            pool.threads.push(builder.spawn(move || Worker::run(handle, parker, index, queue))?);
            pool.handle.0.live_workers.fetch_add(1, Relaxed);
        }
        Ok(pool)
    }

    /// Starts a task on one of the workers.
    #[inline]
    pub fn spawn<F>(&self, future: F) -> JoinHandle<F::Output>
    where
        F: IntoFuture<IntoFuture: Send + 'static, Output: Send + 'static>,
    {
        spawn_on!(self.handle, future: F)
    }

    /// [`coro_core::block_on`](crate::block_on), with [`threads::spawn`](spawn) leading to this pool.
    ///
    /// `future` runs on the calling thread, so it need not be `Send`, and may borrow.
    ///
    /// # Panics
    ///
    /// If `future` does, or inside a task or another `block_on`.
    #[inline]
    #[track_caller]
    pub fn block_on<F: IntoFuture>(&self, future: F) -> F::Output {
        let future = &mut Some(future);
        // Checked here too, so that the panic names the caller's line.
        crate::scheduler::current::assert_none_running();
        self.handle.enter(|| Scheduler::with_current(|scheduler| scheduler.run_until(future)))
    }

    /// A way to spawn on this pool from anywhere.
    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.handle.0.close();
        let here = thread::current().id();
        for thread in self.threads.drain(..).filter(|thread| thread.thread().id() != here) {
            // Tasks' panics stay with the tasks, and the hook has reported any other.
            _ = thread.join();
        }
    }
}

/// Spawns on a [`Pool`] from any thread. It does not keep the pool running.
///
/// ```
/// let pool = coro_core::threads::Pool::new(1);
/// let handle = pool.handle();
/// let task = std::thread::spawn(move || handle.spawn(async { 42 })).join().unwrap();
/// assert_eq!(pool.block_on(task).unwrap(), 42);
/// ```
#[derive(Clone)]
pub struct Handle(pub(super) Arc<Shared>);

impl Handle {
    /// The pool whose task or [`block_on`](Pool::block_on) is running here, if any.
    pub fn current() -> Option<Self> {
        ENTERED.is_set().then(|| ENTERED.with(Self::clone))
    }

    /// Starts a task on one of the workers. If the pool has shut down, the future is dropped and
    /// the handle reports that it was cancelled.
    #[inline]
    pub fn spawn<F>(&self, future: F) -> JoinHandle<F::Output>
    where
        F: IntoFuture<IntoFuture: Send + 'static, Output: Send + 'static>,
    {
        spawn_on!(self, future: F)
    }

    pub(super) fn enter<R>(&self, body: impl FnOnce() -> R) -> R {
        ENTERED.set(self, body)
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handle").field("workers", &self.0.stealers.len()).finish_non_exhaustive()
    }
}

/// Starts a task on the [current](Handle::current) pool.
///
/// ```
/// use coro_core::threads::{self, Pool};
///
/// let answer = Pool::new(2).block_on(async { threads::spawn(async { 6 * 7 }).await });
/// assert_eq!(answer.unwrap(), 42);
/// ```
///
/// # Panics
///
/// Outside a pool's tasks and its [`block_on`](Pool::block_on).
#[track_caller]
pub fn spawn<F>(future: F) -> JoinHandle<F::Output>
where
    F: IntoFuture<IntoFuture: Send + 'static, Output: Send + 'static>,
{
    let handle = Handle::current().expect(
        "`threads::spawn` works only in a pool's task or under `Pool::block_on`; elsewhere, call \
         `spawn` on the `Pool` or on its `Handle`",
    );
    spawn_on!(handle, future: F)
}
