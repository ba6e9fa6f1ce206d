//! Sleeping tasks, in order of their deadlines.

use core::cell::RefCell;
use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use critical_section::Mutex;

use super::clock::ticks_to_outlast;
use super::wait_queue::{WaitQueue, Waiter, WaiterKey};
use super::{Clock, Tick, TooManyWaiters};
use crate::future::coop;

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
    sleepers: Mutex<RefCell<WaitQueue<Tick, CAPACITY>>>,
}

impl<C: Clock, const CAPACITY: usize> Timers<C, CAPACITY> {
    /// No timer is set yet.
    pub const fn new(clock: C) -> Self {
        Self { clock, sleepers: Mutex::new(RefCell::new(WaitQueue::new())) }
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
        Sleep { timers: self, deadline, key: WaiterKey::default() }
    }

    /// Wakes the sleeps that are due, earliest first. Call it from the clock's interrupt.
    pub fn wake_due(&self) {
        let now = self.clock.now();
        let pop_due = |sleepers: &mut WaitQueue<Tick, CAPACITY>| {
            let &Waiter { id, priority: deadline, .. } = sleepers.front()?;
            if deadline > now {
                self.clock.set_alarm(deadline);
                return None;
            }
            sleepers.remove(id)
        };
        while let Some(waker) = self.lock(pop_due) {
            waker.wake();
        }
    }

    /// How many sleeps are waiting.
    pub fn waiting(&self) -> usize {
        self.lock(|sleepers| sleepers.len())
    }

    fn lock<R>(&self, action: impl FnOnce(&mut WaitQueue<Tick, CAPACITY>) -> R) -> R {
        critical_section::with(|locked| action(&mut self.sleepers.borrow_ref_mut(locked)))
    }
}

/// The future of [`Timers::sleep`] and [`Timers::sleep_until`].
#[must_use = "futures do nothing unless you await or poll them"]
pub struct Sleep<'a, C: Clock, const CAPACITY: usize> {
    timers: &'a Timers<C, CAPACITY>,
    deadline: Tick,
    key: WaiterKey,
}

impl<C: Clock, const CAPACITY: usize> Future for Sleep<'_, C, CAPACITY> {
    type Output = Result<(), TooManyWaiters>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { timers, deadline, ref key } = *self;
        let was_polled = key.was_polled.replace(true);
        // One critical section, or the last tick could come between looking and registering.
        let poll = timers.lock(|sleepers| {
            if timers.clock.now() >= deadline {
                return Poll::Ready(Ok(()));
            }
            sleepers.register(Waiter {
                id: key.id(),
                priority: deadline,
                waker: cx.waker().clone(),
            })?;
            sleepers.front().inspect(|first| timers.clock.set_alarm(first.priority));
            Poll::Pending
        });
        // A loop of sleeps that are always due must not keep the core.
        if poll == Poll::Ready(Ok(())) && !was_polled { coop::yield_now(cx) } else { poll }
    }
}

impl<C: Clock, const CAPACITY: usize> Drop for Sleep<'_, C, CAPACITY> {
    fn drop(&mut self) {
        self.timers.lock(|sleepers| sleepers.remove(self.key.id()));
    }
}
