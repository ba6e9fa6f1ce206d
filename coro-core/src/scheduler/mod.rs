//! The scheduler: take the first ready task, poll it, and sleep when there is none.
//!
//! A task that cannot go on is parked, and costs nothing until its waker puts it back at the end
//! of the ready list. This file is the loop. Beside it:
//!
//! - `../ready.rs`: the linked list, which needs no `std`; `levels`: one for each priority.
//! - `task`: a task's memory and states; `join`, `joiner` and `error`: its result.
//! - `details` and `stats`: its name and statistics, if it has any; `hook`: news of its end.
//! - `waker`: what a wake does; `home` and `parked`: where tasks wait.
//! - `inbox`: wakes from other threads; `relay`: a task that stands for a blocking closure.
//! - `current`: the default scheduler behind the free functions.
//! - `observer`: what the feature `inspect` sees. Without the feature, its hooks do nothing.

pub(crate) mod current;
mod details;
mod error;
mod home;
mod hook;
mod inbox;
mod join;
mod joiner;
mod levels;
#[cfg_attr(not(feature = "inspect"), path = "unobserved.rs")]
mod observer;
mod parked;
#[cfg(feature = "blocking")]
pub(crate) mod relay;
mod stats;
mod task;
mod waker;

use core::cell::Cell;
use core::fmt;
use core::pin::pin;
use core::task::{Context, Poll};

pub use current::{block_on, run, spawn};
pub(crate) use details::{Details, Options};
pub use error::JoinError;
pub use join::JoinHandle;
pub use levels::Priority;
pub use stats::{Measure, Stats, Timing};
pub use task::TaskStatus;

use crate::budget;
use crate::driver::{Driver, Turn};
use crate::shim::Arc;
use home::{Home, StandIn};
use hook::EndHook;
use stats::Meter;
use task::{ABORTED, Polled, Task};

/// Polls between two looks at the outside world, so that busy tasks cannot shut it out.
const BATCH: u32 = 64;

/// Runs tasks on one thread, by [`Priority`] and then in the order in which they became ready.
///
/// Dropping it drops its unfinished tasks, and their handles report that they were cancelled.
///
/// ```
/// let scheduler = coro_core::Scheduler::new();
/// let sum = scheduler.spawn(async { 1 + 2 });
/// assert_eq!(scheduler.block_on(sum).unwrap(), 3);
/// ```
pub struct Scheduler {
    /// The task lists. Wakers point here, so it can outlive the scheduler.
    home: Arc<Home>,
    /// Whatever else can wake a task, and the one place where the thread sleeps.
    pub(crate) driver: Driver,
    unfinished: Cell<usize>,
    left_in_batch: Cell<u32>,
    end_hook: EndHook,
    meter: Meter,
}

impl Scheduler {
    /// Makes a scheduler with no tasks.
    pub fn new() -> Self {
        let driver = Driver::new();
        Self {
            home: Home::new(driver.unparker()),
            driver,
            unfinished: Cell::new(0),
            left_in_batch: Cell::new(BATCH),
            end_hook: EndHook::default(),
            meter: Meter::default(),
        }
    }

    /// Adds a task to the end of the ready list. It is first polled when its turn comes.
    pub fn spawn<F>(&self, future: F) -> JoinHandle<F::Output>
    where
        F: IntoFuture<IntoFuture: 'static, Output: 'static>,
    {
        self.spawn_with(Options::default(), future.into_future())
    }

    #[inline]
    pub(crate) fn spawn_with<F>(&self, options: Options, future: F) -> JoinHandle<F::Output>
    where
        F: Future<Output: 'static> + 'static,
    {
        let Options { priority, name, measure } = options;
        let (task, handle) = match Details::new(name, measure.max(self.meter.measure())) {
            None => Task::new(&self.home, future, priority, ()),
            Some(details) => Task::new(&self.home, future, priority, details),
        };
        self.unfinished.update(|count| count + 1);
        observer::spawn::<F>(&self.home, task, Home::queue);
        handle
    }

    /// Runs tasks until every one has ended. A task that is never woken keeps it waiting.
    ///
    /// # Panics
    ///
    /// If a scheduler is already running on this thread.
    #[track_caller]
    pub fn run(&self) {
        current::assert_none_running();
        self.enter(|| {
            while self.unfinished.get() > 0 {
                self.poll(self.next_ready());
            }
        });
    }

    /// Runs tasks until `future` is ready. Unfinished tasks stay for the next call.
    ///
    /// # Panics
    ///
    /// If `future` does, or if a scheduler is already running on this thread.
    #[track_caller]
    pub fn block_on<F: IntoFuture>(&self, future: F) -> F::Output {
        current::assert_none_running();
        self.enter(|| {
            // `future` may borrow from the caller, so it cannot be a task. An empty task takes
            // its wakes and stands in line for it.
            let stand_in = StandIn::new::<F::IntoFuture>(&self.home);
            let waker = stand_in.waker();
            let mut future = pin!(future.into_future());
            while self.home.ready.highest_ready() > Some(Priority::Normal) {
                self.poll(self.next_ready());
            }
            loop {
                budget::refill();
                let poll = || future.as_mut().poll(&mut Context::from_waker(&waker));
                match self.meter.turn(true, || observer::poll_for(&stand_in, poll)) {
                    Poll::Ready(output) => return output,
                    Poll::Pending => self.run_until_turn_of(&stand_in),
                }
            }
        })
    }

    fn run_until_turn_of(&self, stand_in: &StandIn<'_>) {
        loop {
            let task = self.next_ready();
            if stand_in.is(&task) {
                return self.home.park(task);
            }
            self.poll(task);
        }
    }

    /// Takes the first ready task, and sleeps until there is one.
    #[inline]
    fn next_ready(&self) -> Task {
        if self.left_in_batch.get() > 0
            && let Some(task) = self.home.ready.pop_top()
        {
            self.left_in_batch.update(|left| left - 1);
            return task;
        }
        // A task below the top level comes this way too, since a higher one may be due.
        self.look_outside()
    }

    /// Lets in the wakes that do not come from our own tasks, and takes the first ready task.
    #[cold]
    fn look_outside(&self) -> Task {
        loop {
            self.home.read_inbox();
            let (turn, left) = match (self.home.ready.highest_ready(), self.left_in_batch.get()) {
                (None, _) => (Turn::Sleep, BATCH),
                (Some(_), 0) => (Turn::NonBlocking, BATCH),
                (Some(_), left) => (Turn::TimersOnly, left),
            };
            self.left_in_batch.set(left - 1);
            self.driver.turn(turn);
            // Again, since a post may be what ended the sleep.
            self.home.read_inbox();
            if let Some(task) = self.home.ready.pop() {
                return task;
            }
        }
    }

    /// Polls a task once, and sends it where it belongs next.
    #[inline]
    fn poll(&self, task: Task) {
        budget::refill();
        let is_poll = !task.header().has(ABORTED);
        match self.meter.turn(is_poll, || observer::poll(&self.home, task)) {
            Polled::Yielded(task) => self.home.queue(task),
            Polled::Waiting(task) => self.home.park(task),
            Polled::Ended(status) => return self.report_end(status),
        }
        observer::suspended(&self.home);
    }

    #[inline]
    fn report_end(&self, status: TaskStatus) {
        self.unfinished.update(|count| count - 1);
        self.end_hook.call(status);
    }

    /// Runs `body` with `spawn` and its kin leading to this scheduler.
    fn enter<R>(&self, body: impl FnOnce() -> R) -> R {
        current::set(self, || self.driver.enter(|| budget::unconstrained(body)))
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        // One at a time: a task's destructor may wake other tasks, or spawn new ones.
        self.enter(|| {
            while let Some(task) = self.home.pop_any() {
                observer::cancel(&self.home, task);
            }
        });
        observer::close(&self.home);
        Home::close(&self.home);
    }
}

impl Default for Scheduler {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Scheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scheduler")
            .field("unfinished", &self.unfinished.get())
            .finish_non_exhaustive()
    }
}
