//! A task's states, its waker, and the ready list that interrupts share with the scheduler.
//!
//! ```text
//!      reserve         park           pop
//! Free ───────▶ Woken ──────▶ Queued ─────▶ Running ── finishes ──▶ Free
//!                 ▲             ▲            │   │
//!                 │        wake │       park │   │ wake
//!                 │           Parked ◀───────┘   │
//!                 └──────────────────────────────┘
//! ```
//!
//! A waker is the address of a header in a `static`, so it counts nothing and cannot dangle. Once
//! its task has ended it does nothing, or costs the slot's next task a needless poll.
//!
//! Invariants:
//!
//! - *locked-means-alone*: `state`, the links and `claimed` are touched only in a critical section.
//!   So are `poll` and `queue`, except that whoever holds the `Task` may read them.
//! - *task-means-future*: a live future has one `Task`, which the ready list holds while it is
//!   `Queued`, and nobody while it is `Parked`.
//! - *futures-stay-local*: only the thread or interrupt that claimed a queue spawns, polls and
//!   counts its tasks. A waker only links the header, so a future need not be `Send`.

use core::cell::Cell;
use core::mem::{self, ManuallyDrop};
use core::ptr::NonNull;
use core::task::{Context, Poll, RawWaker, RawWakerVTable, Waker};

use critical_section::CriticalSection;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Free,
    Queued,
    Parked,
    Running,
    /// Woken while it was running, or still being moved into its slot.
    Woken,
}

type PollFn = unsafe fn(NonNull<Header>, &mut Context<'_>) -> Poll<()>;

pub(super) struct Header {
    /// The task after this one in the ready list.
    next: Cell<Option<Task>>,
    state: Cell<State>,
    poll: Cell<Option<PollFn>>,
    queue: Cell<Option<&'static ReadyQueue>>,
}

impl Header {
    pub(super) const fn new() -> Self {
        Self {
            next: Cell::new(None),
            state: Cell::new(State::Free),
            poll: Cell::new(None),
            queue: Cell::new(None),
        }
    }
}

/// The sole right to poll a future, or to queue it.
pub(super) struct Task(NonNull<Header>);

impl Task {
    /// Takes the slot for a task of `queue`, if it is free.
    ///
    /// # Safety
    ///
    /// The caller has claimed `queue`. `header` starts a static slot, which the caller fills with
    /// the future that `poll` expects before it parks the task.
    #[inline(never)] // All pools share one copy.
    pub(super) unsafe fn reserve(
        header: NonNull<Header>,
        poll: PollFn,
        queue: &'static ReadyQueue,
    ) -> Option<Self> {
        let task = Self(header);
        critical_section::with(|_| {
            (task.header().state.get() == State::Free).then(|| {
                task.header().state.set(State::Woken);
                task.header().poll.set(Some(poll));
                task.header().queue.set(Some(queue));
                queue.alive.update(|alive| alive + 1);
                task
            })
        })
    }

    fn header(&self) -> &'static Header {
        // SAFETY: every header is in a static.
        unsafe { self.0.as_ref() }
    }

    /// Gives the task up until it is woken, or queues it if it has been.
    #[inline]
    pub(super) fn park(self) {
        self.transition(State::Parked, State::Woken);
    }

    /// A task is queued once it is both parked and woken, in either order. One copy saves flash.
    #[inline(never)]
    fn transition(self, this: State, other: State) {
        let Header { state, queue, .. } = self.header();
        critical_section::with(|_| {
            if state.get() == State::Running {
                state.set(this);
            } else if state.get() == other
                && let Some(queue) = queue.get()
            {
                state.set(State::Queued);
                queue.push(self);
            }
        });
    }

    /// Polls a task that `pop` gave, with interrupts enabled, and then parks or ends it.
    pub(super) fn poll(self, queue: &ReadyQueue) {
        /// Frees the slot after a panic too.
        struct End<'a>(&'a Header, &'a ReadyQueue);

        impl Drop for End<'_> {
            fn drop(&mut self) {
                critical_section::with(|_| self.0.state.set(State::Free));
                self.1.alive.update(|alive| alive - 1);
            }
        }

        let end = End(self.header(), queue);
        // SAFETY: the vtable's functions take the address of a header, on any thread.
        let waker = ManuallyDrop::new(unsafe { Waker::new(self.0.as_ptr().cast(), &VTABLE) });
        let cx = &mut Context::from_waker(&waker);
        // SAFETY: `reserve` stored the function that fits the future, and task-means-future.
        if unsafe { self.header().poll.get().unwrap_unchecked()(self.0, cx) }.is_pending() {
            mem::forget(end);
            self.park();
        }
    }
}

static VTABLE: RawWakerVTable =
    RawWakerVTable::new(|header| RawWaker::new(header, &VTABLE), wake, wake, |_| ());

/// # Safety
///
/// `header` is the address of a header.
unsafe fn wake(header: *const ()) {
    // SAFETY: the caller's promise. The `Task` is kept only if it was parked, when nobody holds it.
    let task = Task(unsafe { NonNull::new_unchecked(header.cast::<Header>().cast_mut()) });
    task.transition(State::Woken, State::Parked);
}

/// The part of a scheduler that wakers reach, and that therefore lives in a `static`.
pub struct ReadyQueue {
    /// The ready list: first in, first out, and linked through the headers.
    head: Cell<Option<Task>>,
    tail: Cell<Option<&'static Header>>,
    /// Tasks that have started and not ended.
    pub(super) alive: Cell<usize>,
    pub(super) claimed: Cell<bool>,
}

// SAFETY: locked-means-alone and futures-stay-local.
unsafe impl Sync for ReadyQueue {}

impl ReadyQueue {
    /// An empty queue, for [`claim`](Self::claim) to make a scheduler of.
    #[expect(clippy::new_without_default, reason = "only a `static` is of use")]
    pub const fn new() -> Self {
        Self {
            head: Cell::new(None),
            tail: Cell::new(None),
            alive: Cell::new(0),
            claimed: Cell::new(false),
        }
    }

    fn push(&self, task: Task) {
        match self.tail.replace(Some(task.header())) {
            Some(last) => last.next.set(Some(task)),
            None => self.head.set(Some(task)),
        }
    }

    pub(super) fn pop(&self, _: CriticalSection<'_>) -> Option<Task> {
        let task = self.head.take()?;
        match task.header().next.take() {
            None => self.tail.set(None),
            next => self.head.set(next),
        }
        task.header().state.set(State::Running);
        Some(task)
    }
}
