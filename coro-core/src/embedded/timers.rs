//! Sleeping tasks, in order of their deadlines.

use core::cell::{Cell, RefCell};
use core::marker::PhantomPinned;
use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use critical_section::Mutex;

use super::clock::ticks_to_outlast;
use super::line::{Line, WaiterId};
use super::{Clock, Tick, TooManyWaiters};

/// Room for `CAPACITY` sleeps at a time, on the clock `C`.
///
/// ```
/// use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
/// use core::time::Duration;
/// use coro_core::embedded::{Clock, ReadyQueue, Tick, Timers, task_pool};
/// use coro_core::{async_fn, await_task};
///
/// struct Counter(AtomicU64);
///
/// impl Clock for Counter {
///     const TICKS_PER_SECOND: u32 = 100;
///     fn now(&self) -> Tick {
///         Tick::new(self.0.load(Relaxed))
///     }
/// }
///
/// static TIMERS: Timers<Counter, 1> = Timers::new(Counter(AtomicU64::new(0)));
///
/// fn on_tick() {
///     TIMERS.clock().0.fetch_add(1, Relaxed);
///     TIMERS.wake_due();
/// }
///
/// #[async_fn]
/// fn nap() {
///     await_task!(TIMERS.sleep(Duration::from_millis(50))).unwrap();
/// }
///
/// static READY: ReadyQueue = ReadyQueue::new();
/// task_pool!(static NAPS: [nap; 1]);
///
/// let mut scheduler = READY.claim().unwrap();
/// NAPS.spawn(scheduler.spawner(), nap()).unwrap();
/// scheduler.run(on_tick);
/// assert_eq!(TIMERS.clock().now(), Tick::new(6));
/// ```
pub struct Timers<C, const CAPACITY: usize> {
    clock: C,
    sleepers: Mutex<RefCell<Line<Tick, CAPACITY>>>,
}

impl<C: Clock, const CAPACITY: usize> Timers<C, CAPACITY> {
    /// No timer is set yet.
    pub const fn new(clock: C) -> Self {
        Self { clock, sleepers: Mutex::new(RefCell::new(Line::new())) }
    }

    /// The clock that was given to [`new`](Self::new).
    pub fn clock(&self) -> &C {
        &self.clock
    }

    /// Waits for at least `duration` from this call: whole ticks, plus the one that has begun.
    ///
    /// # Errors
    ///
    /// Ends at its first poll if `CAPACITY` sleeps are waiting already.
    ///
    /// # Cancellation
    ///
    /// Dropping the sleep frees its entry at once.
    #[inline(always)]
    pub fn sleep(&self, duration: Duration) -> Sleep<'_, C, CAPACITY> {
        self.sleep_until(self.clock.now().after(ticks_to_outlast::<C>(duration)))
    }

    /// Waits until the clock reads `deadline`. If it does already, the other tasks get one turn.
    ///
    /// # Errors
    ///
    /// Ends at its first poll if `CAPACITY` sleeps are waiting already.
    ///
    /// # Cancellation
    ///
    /// Dropping the sleep frees its entry at once.
    pub fn sleep_until(&self, deadline: Tick) -> Sleep<'_, C, CAPACITY> {
        Sleep { timers: self, deadline, polled: Cell::new(false), _pinned: PhantomPinned }
    }

    /// Wakes the sleeps that are due, earliest first. Call it from the clock's interrupt.
    pub fn wake_due(&self) {
        let now = self.clock.now();
        let next_due = |sleepers: &mut Line<Tick, CAPACITY>| {
            let due = sleepers.pop_front_if(|deadline| deadline <= now);
            if due.is_none() {
                self.set_alarm(sleepers);
            }
            due
        };
        while let Some(due) = self.lock(next_due) {
            due.waker.wake();
        }
    }

    /// How many sleeps are waiting.
    pub fn waiting(&self) -> usize {
        self.lock(|sleepers| sleepers.len())
    }

    fn set_alarm(&self, sleepers: &Line<Tick, CAPACITY>) {
        if let Some(first) = sleepers.front() {
            self.clock.set_alarm(first.key);
        }
    }

    fn lock<R>(&self, action: impl FnOnce(&mut Line<Tick, CAPACITY>) -> R) -> R {
        critical_section::with(|locked| action(&mut self.sleepers.borrow_ref_mut(locked)))
    }
}

/// The future of [`Timers::sleep`] and [`Timers::sleep_until`].
#[must_use = "futures do nothing unless you await or poll them"]
pub struct Sleep<'a, C: Clock, const CAPACITY: usize> {
    timers: &'a Timers<C, CAPACITY>,
    deadline: Tick,
    polled: Cell<bool>,
    /// Its address names it in the line.
    _pinned: PhantomPinned,
}

impl<C: Clock, const CAPACITY: usize> Future for Sleep<'_, C, CAPACITY> {
    type Output = Result<(), TooManyWaiters>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let (id, timers) = (WaiterId::of::<Self>(&self), self.timers);
        let polled_before = self.polled.replace(true);
        // One critical section, or the last tick could come between looking and joining.
        let due = timers.lock(|sleepers| {
            let due = timers.clock.now() >= self.deadline;
            if !due {
                sleepers.join(id, self.deadline, cx.waker())?;
                timers.set_alarm(sleepers);
            }
            Ok(due)
        })?;
        if due {
            if polled_before {
                return Poll::Ready(Ok(()));
            }
            // A loop of sleeps that are always due must not keep the core.
            cx.waker().wake_by_ref();
        }
        Poll::Pending
    }
}

impl<C: Clock, const CAPACITY: usize> Drop for Sleep<'_, C, CAPACITY> {
    fn drop(&mut self) {
        let id = WaiterId::of::<Self>(self);
        self.timers.lock(|sleepers| sleepers.leave(id));
    }
}
