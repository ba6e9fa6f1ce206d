//! Which scheduler the free functions mean: the running one, or else the thread's default.

use core::cell::RefCell;
use std::rc::Rc;
use std::thread_local;

use super::{JoinHandle, Options, Scheduler};

scoped_tls::scoped_thread_local!(static RUNNING: Scheduler);

thread_local! {
    /// An `Rc`, because `process::exit` in a task runs this destructor under the running scheduler.
    static DEFAULT: RefCell<Option<Rc<Scheduler>>> = const { RefCell::new(None) };
}

/// Drops the thread's default scheduler, with its tasks and its clock. The next use makes a new one.
#[cfg(feature = "blocking")]
pub(crate) fn drop_default() {
    DEFAULT.take();
}

pub(super) fn set<R>(scheduler: &Scheduler, body: impl FnOnce() -> R) -> R {
    RUNNING.set(scheduler, body)
}

#[track_caller]
pub(crate) fn assert_none_running() {
    #[cfg(feature = "threads")]
    assert!(
        !crate::driver::Driver::is_in_pool(),
        "cannot call `block_on` or `run` in a pool's task: it would take a worker from the pool; \
         await the future instead"
    );
    assert!(
        !RUNNING.is_set(),
        "cannot call `block_on` or `run` inside a task or another `block_on`: it would stop every \
         other task on this thread; await the future instead"
    );
}

impl Scheduler {
    /// Lends the scheduler that is running on this thread, if any.
    pub(super) fn with_running<R>(body: impl FnOnce(&Scheduler) -> R) -> Option<R> {
        RUNNING.is_set().then(|| RUNNING.with(body))
    }

    /// Lends the scheduler that is running on this thread, or else the thread's default one.
    ///
    /// The default scheduler is dropped when its thread ends. A thread-local's destructor that
    /// comes later still gets a scheduler, which lasts for this one call.
    ///
    /// ```
    /// coro_core::Scheduler::with_current(|scheduler| {
    ///     scheduler.on_task_end(|status| println!("a task ended: {status:?}"));
    /// });
    /// ```
    ///
    /// # Panics
    ///
    /// On a worker of a `threads::Pool`, where nothing would ever run a default scheduler.
    pub fn with_current<R>(body: impl FnOnce(&Scheduler) -> R) -> R {
        if RUNNING.is_set() {
            RUNNING.with(body)
        } else {
            #[cfg(feature = "threads")]
            assert!(
                !crate::driver::Driver::is_in_pool(),
                "a pool's task has no scheduler of its own for `coro_core::spawn`, \
                 `coro_core::spawn_blocking` or `time::pause`; to start a task or a closure \
                 there, use `threads::spawn` or `threads::spawn_blocking`"
            );
            let default = DEFAULT.try_with(|it| Rc::clone(it.borrow_mut().get_or_insert_default()));
            body(&default.unwrap_or_default())
        }
    }
}

/// Adds a task to the [current](Scheduler::with_current) scheduler. It need not be `Send`.
///
/// The task is first polled when its turn comes in [`run`] or [`block_on`].
///
/// ```
/// let answer = coro_core::spawn(async { 6 * 7 });
/// assert_eq!(coro_core::block_on(answer).unwrap(), 42);
/// ```
#[inline]
pub fn spawn<F>(future: F) -> JoinHandle<F::Output>
where
    F: IntoFuture<IntoFuture: 'static, Output: 'static>,
{
    let future = &mut Some(future);
    Scheduler::with_current(|scheduler| scheduler.spawn_with(Options::default(), future))
}

/// Runs the thread's default scheduler until `future` is ready. Unfinished tasks stay on it.
///
/// ```
/// let words = ["borrowed", "data"];
/// assert_eq!(coro_core::block_on(async { words.join(" ") }), "borrowed data");
/// ```
///
/// # Panics
///
/// If `future` does, or if a scheduler is already running on this thread.
#[inline]
#[track_caller]
pub fn block_on<F: IntoFuture>(future: F) -> F::Output {
    let future = &mut Some(future);
    // Checked here too, so that the panic names the caller's line.
    assert_none_running();
    Scheduler::with_current(|scheduler| scheduler.run_until(future))
}

/// Runs the thread's default scheduler until every task on it has ended.
///
/// ```
/// let task = coro_core::spawn(async {});
/// coro_core::run();
/// assert!(task.is_finished());
/// ```
///
/// # Panics
///
/// If a scheduler is already running on this thread.
#[track_caller]
pub fn run() {
    assert_none_running();
    Scheduler::with_current(Scheduler::run);
}
