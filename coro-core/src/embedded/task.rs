//! A task's states, its waker, and the ready list that interrupts share with the scheduler.
//!
//! ```text
//!      reserve           start           pop
//! Free ───────▶ Running ───────▶ Queued ─────▶ Running ── finishes ──▶ Free
//!                                 ▲  ▲          │   │ wake
//!                            wake │  │  Pending │   ▼
//!                              Parked ◀─────────┘  Woken
//!                                    └── Pending ───┘
//! ```
//!
//! A waker is the address of a header in a `static`, so it counts nothing and cannot dangle. Once
//! its task has ended it does nothing, or costs the slot's next task a needless poll.
//!
//! Invariants:
//!
//! - *locked-means-alone*: `state`, the links and a queue's cells are touched only in a critical
//!   section. `poll` and `queue` are written only between `reserve` and `start`, when wakers read
//!   neither.
//! - *task-means-future*: a live future has one `Task`, which the ready list holds while it is
//!   `Queued`, and nobody while it is `Parked`.
//! - *futures-stay-home*: only the thread or interrupt that claimed a queue starts and polls its
//!   tasks. A waker only links the header, so a future need not be `Send`.

use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::{self, ManuallyDrop};
use core::ptr::NonNull;
use core::task::{Context, Poll, RawWaker, RawWakerVTable, Waker};

use critical_section::CriticalSection;

use super::ready::{Link, Node, ReadyList};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Free,
    Queued,
    Parked,
    /// Being polled, or being moved into its slot.
    Running,
    /// Woken while it was running.
    Woken,
}

type PollFn = unsafe fn(NonNull<Header>, &mut Context<'_>) -> Poll<()>;

/// `repr(C)`, so that a pointer to the link is one to the header.
#[repr(C)]
pub(super) struct Header {
    link: Link,
    state: Cell<State>,
    poll: Cell<Option<PollFn>>,
    queue: Cell<Option<&'static ReadyQueue>>,
}

impl Header {
    pub(super) const fn new() -> Self {
        Self {
            link: Link { next: Cell::new(None) },
            state: Cell::new(State::Free),
            poll: Cell::new(None),
            queue: Cell::new(None),
        }
    }

    /// Takes the slot if it is free.
    pub(super) fn reserve(&self) -> bool {
        critical_section::with(|_| {
            let free = self.state.get() == State::Free;
            if free {
                self.state.set(State::Running);
            }
            free
        })
    }
}

/// The sole right to poll a future, or to queue it.
pub(super) struct Task(NonNull<Header>);

// SAFETY: the header is static, and by task-means-future nobody else links it.
unsafe impl Node for Task {
    fn into_link(self) -> NonNull<Link> {
        self.0.cast()
    }

    unsafe fn from_link(link: NonNull<Link>) -> Self {
        Self(link.cast())
    }
}

impl Task {
    /// # Safety
    ///
    /// `header` starts a static slot that the caller reserved, with the future that `poll` expects.
    pub(super) unsafe fn new(header: NonNull<Header>, poll: PollFn) -> Self {
        let task = Self(header);
        task.header().poll.set(Some(poll));
        task
    }

    fn header(&self) -> &'static Header {
        // SAFETY: every header is in a static.
        unsafe { self.0.as_ref() }
    }

    fn enqueue(self, _: CriticalSection<'_>) {
        self.header().state.set(State::Queued);
        if let Some(queue) = self.header().queue.get() {
            queue.list.push(self);
        }
    }

    fn poll(&self) -> Poll<()> {
        // SAFETY: the vtable's functions take the address of a header, on any thread.
        let waker = ManuallyDrop::new(unsafe { Waker::new(self.0.as_ptr().cast(), &VTABLE) });
        // SAFETY: `new` stored the function that fits the future, and task-means-future.
        unsafe {
            self.header().poll.get().unwrap_unchecked()(self.0, &mut Context::from_waker(&waker))
        }
    }
}

static VTABLE: RawWakerVTable =
    RawWakerVTable::new(|header| RawWaker::new(header, &VTABLE), wake, wake, |_| ());

/// # Safety
///
/// `header` is the address of a header.
unsafe fn wake(header: *const ()) {
    // SAFETY: the caller's promise.
    let header = unsafe { NonNull::new_unchecked(header.cast::<Header>().cast_mut()) };
    // SAFETY: every header is in a static.
    let state = &unsafe { header.as_ref() }.state;
    critical_section::with(|locked| match state.get() {
        State::Parked => Task(header).enqueue(locked),
        State::Running => state.set(State::Woken),
        State::Free | State::Queued | State::Woken => {}
    });
}

/// The part of a scheduler that wakers reach, and that therefore lives in a `static`.
pub struct ReadyQueue {
    list: ReadyList<Task>,
    /// Tasks that have started and not ended.
    alive: Cell<usize>,
    claimed: Cell<bool>,
}

// SAFETY: locked-means-alone and futures-stay-home.
unsafe impl Sync for ReadyQueue {}

impl ReadyQueue {
    /// An empty queue, for [`claim`](Self::claim) to make a scheduler of.
    #[expect(clippy::new_without_default, reason = "only a `static` is of use")]
    pub const fn new() -> Self {
        Self { list: ReadyList::new(), alive: Cell::new(0), claimed: Cell::new(false) }
    }
}

/// A queue, as held by the one thread or interrupt that claimed it.
#[derive(Clone, Copy)]
pub(super) struct Home {
    queue: &'static ReadyQueue,
    not_send: PhantomData<*const ()>,
}

impl Home {
    pub(super) fn claim(queue: &'static ReadyQueue) -> Option<Self> {
        let taken = critical_section::with(|_| queue.claimed.replace(true));
        (!taken).then_some(Self { queue, not_send: PhantomData })
    }

    pub(super) fn start(self, task: Task) {
        critical_section::with(|locked| {
            self.queue.alive.update(|alive| alive + 1);
            task.header().queue.set(Some(self.queue));
            task.enqueue(locked);
        });
    }

    pub(super) fn has_tasks(self, _: CriticalSection<'_>) -> bool {
        self.queue.alive.get() > 0
    }

    pub(super) fn has_ready_task(self, _: CriticalSection<'_>) -> bool {
        !self.queue.list.is_empty()
    }

    pub(super) fn pop(self, _: CriticalSection<'_>) -> Option<Task> {
        self.queue.list.pop().inspect(|task| task.header().state.set(State::Running))
    }

    /// Polls a task that `pop` gave, with interrupts enabled, and then parks, queues or ends it.
    pub(super) fn poll(self, task: Task) {
        /// Frees the slot after a panic too.
        struct End(&'static Header, &'static ReadyQueue);

        impl Drop for End {
            fn drop(&mut self) {
                critical_section::with(|_| {
                    self.0.state.set(State::Free);
                    self.1.alive.update(|alive| alive - 1);
                });
            }
        }

        let end = End(task.header(), self.queue);
        if task.poll().is_pending() {
            mem::forget(end);
            critical_section::with(|locked| {
                if task.header().state.replace(State::Parked) == State::Woken {
                    task.enqueue(locked);
                }
            });
        }
    }
}
