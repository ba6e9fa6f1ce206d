//! A task's memory and its states.
//!
//! A task is one allocation: a [`Header`], its [`Details`] if it has any, then the future, whose
//! place the result takes later.
//!
//! ```text
//!  spawn ─▶ Queued ── Task::poll ─▶ Running ── Task::end ─▶ Fulfilled or Rejected
//!            ▲  ▲                    │   │
//!            │  └─ Home::queue ─ Woken ◀─┤ Home::wake
//!            │                           │ Home::park
//!            └──── Home::wake ─ Parked ◀─┘
//! ```
//!
//! Invariants:
//!
//! - *task-means-future*: the future is there exactly as long as the one [`Task`] exists, and only
//!   the holder of that `Task` touches it.
//! - *wanted-means-result*: once a task has ended, its result is there exactly as long as
//!   `RESULT_WANTED` is set.
//! - *cells-stay-home*: only the scheduler's thread uses the header's cells, the future and the
//!   result. The last two are gone before the last reference is, so any thread may free the memory.
//!   (`waker` has the one exception, for `local_refs`.)

use core::alloc::Layout;
use core::cell::Cell;
use core::future::Pending;
use core::mem::{ManuallyDrop, offset_of};
use core::pin::Pin;
use core::ptr::{self, NonNull};
use core::task::{Context, Poll};
use std::boxed::Box;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::details::Details;
use super::error::JoinError;
use super::home::Home;
use super::inbox::SharedRefs;
use super::join::JoinHandle;
use super::joiner::Joiner;
use super::levels::Priority;
use super::observer::Notes;
use super::waker::TaskRef;
use crate::contain::contain_panic;
use crate::ready::{Link, Node};
use crate::shim::{self, Arc, Tripwire};

/// Where a task is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TaskStatus {
    /// It waits for its turn, or for a wake.
    Pending,
    /// It is being polled.
    Running,
    /// It returned a value.
    Fulfilled,
    /// It panicked or was cancelled.
    Rejected,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// In the ready list.
    Queued,
    /// In no list: being polled.
    Running,
    /// Being polled, and due another poll after this one.
    Woken,
    /// In the parked list.
    Parked,
    Fulfilled,
    Rejected,
}

/// Flag: drop the future at its next turn.
pub(super) const ABORTED: u8 = 1;
/// Flag: there is a handle, and it has not taken the result.
pub(super) const RESULT_WANTED: u8 = 2;
/// Flag: [`Details`] follow the header.
pub(super) const DETAILED: u8 = 4;
/// The bits of the flags from this one up hold the task's [`Priority`].
const LEVEL_SHIFT: u8 = 5;

/// The part of a task that is the same for every type of future.
#[repr(C)]
pub(super) struct Header {
    /// First, so that a pointer to the link is a pointer to the task.
    pub(super) link: Link,
    /// The backward link, while parked.
    pub(super) previous: Cell<Option<NonNull<Link>>>,
    pub(super) kind: &'static Kind,
    pub(super) home: *const Home,
    /// Wakes whoever awaits the handle.
    pub(super) joiner: Joiner,
    pub(super) shared_refs: SharedRefs,
    pub(super) local_refs: shim::Cell<u16>,
    pub(super) state: Cell<State>,
    flags: Cell<u8>,
    /// Empty without the feature `inspect`.
    pub(super) notes: Notes,
    /// Empty, except under loom.
    pub(super) tripwire: Tripwire,
}

// Every task pays for every field. What only some tasks use belongs in their `Details`.
#[cfg(not(any(feature = "inspect", loom)))]
const _: () = assert!(size_of::<Header>() == 5 * size_of::<usize>() + 8);

impl Header {
    #[inline]
    pub(super) fn status(&self) -> TaskStatus {
        match self.state.get() {
            State::Queued | State::Parked => TaskStatus::Pending,
            State::Running | State::Woken => TaskStatus::Running,
            State::Fulfilled => TaskStatus::Fulfilled,
            State::Rejected => TaskStatus::Rejected,
        }
    }

    /// The task's priority, as an index.
    #[inline]
    pub(super) fn level(&self) -> usize {
        usize::from(self.flags.get() >> LEVEL_SHIFT)
    }

    #[inline]
    pub(super) fn has(&self, flag: u8) -> bool {
        self.flags.get() & flag != 0
    }

    #[inline]
    pub(super) fn raise(&self, flag: u8) {
        self.flags.update(|flags| flags | flag);
    }

    #[inline]
    pub(super) fn lower(&self, flag: u8) {
        self.flags.update(|flags| flags & !flag);
    }
}

/// What depends on the type of the future: a vtable, written out so that task pointers are thin.
pub(super) struct Kind {
    /// Borrows the task by value, which saves each poll a trip through memory.
    advance: unsafe fn(ManuallyDrop<Task>) -> Poll<()>,
    pub(super) layout: Layout,
    pub(super) body_offset: usize,
}

/// What lies between the header and the future: nothing, or [`Details`].
pub(super) trait Extra {
    const FLAG: u8;

    /// Runs one turn of the task, which never panics.
    fn around(task: &Task, turn: impl FnOnce() -> Poll<()>) -> Poll<()>;
}

impl Extra for () {
    const FLAG: u8 = 0;

    #[inline(always)]
    fn around(_: &Task, turn: impl FnOnce() -> Poll<()>) -> Poll<()> {
        turn()
    }
}

/// The same for every future, since `repr(C)` lays the fields out in order.
pub(super) const DETAILS_OFFSET: usize = offset_of!(Storage<Pending<()>, Details>, extra);

#[repr(C)]
struct Storage<F: Future, X> {
    header: Header,
    extra: X,
    body: Body<F>,
}

#[repr(C)]
union Body<F: Future> {
    future: ManuallyDrop<F>,
    result: ManuallyDrop<Result<F::Output, JoinError>>,
}

/// An unfinished task, as the scheduler holds it.
///
/// There is one for each task. It moves between the lists and the poll, so those count nothing.
pub(super) struct Task(TaskRef);

/// How a poll left a task.
pub(super) enum Polled {
    /// It was woken during the poll.
    Yielded(Task),
    Waiting(Task),
    Ended(TaskStatus),
}

impl Task {
    #[inline]
    pub(super) fn new<F, X: Extra>(
        home: &Arc<Home>,
        future: F,
        priority: Priority,
        extra: X,
    ) -> (Self, JoinHandle<F::Output>)
    where
        F: Future<Output: 'static> + 'static,
    {
        home.ready.note_spawned(priority as usize);
        let storage = Box::new(Storage {
            header: Header {
                link: Link::default(),
                previous: Cell::new(None),
                kind: &Kind {
                    // SAFETY: whoever calls a kind's `advance` makes the promise that this one needs.
                    advance: |task| X::around(&task, || unsafe { advance::<F, X>(&task) }),
                    layout: const { Layout::new::<Storage<F, X>>() },
                    body_offset: const { offset_of!(Storage<F, X>, body) },
                },
                home: Home::adopt(home),
                joiner: Joiner::default(),
                shared_refs: SharedRefs::default(),
                local_refs: shim::Cell::new(2),
                state: Cell::new(State::Running),
                flags: Cell::new(RESULT_WANTED | X::FLAG | (priority as u8) << LEVEL_SHIFT),
                notes: Notes::default(),
                tripwire: Tripwire::default(),
            },
            extra,
            body: Body { future: ManuallyDrop::new(future) },
        });
        let header = NonNull::from(Box::leak(storage)).cast();
        // SAFETY: these are the two references counted above, and the result's type is the handle's.
        unsafe {
            let handle = JoinHandle::new(TaskRef::from_raw(header));
            (Self(TaskRef::from_raw(header)), handle)
        }
    }

    #[inline]
    pub(super) fn header(&self) -> &Header {
        self.0.header()
    }

    #[inline]
    pub(super) fn reference(&self) -> &TaskRef {
        &self.0
    }

    /// Polls the future once, or drops it if it was aborted. Never panics.
    #[inline]
    pub(super) fn poll(self) -> Polled {
        // No destructor, and so nothing to prepare for a panic that cannot come.
        let task = ManuallyDrop::new(self);
        task.header().state.set(State::Running);
        // SAFETY: the copy is never dropped, the kind is this task's own, and `end` consumes the
        // task after `Ready`.
        let poll = unsafe { (task.header().kind.advance)(ptr::read(&task)) };
        let task = ManuallyDrop::into_inner(task);
        match poll {
            Poll::Pending if task.header().state.get() == State::Woken => Polled::Yielded(task),
            Poll::Pending => Polled::Waiting(task),
            Poll::Ready(()) => Polled::Ended(task.end()),
        }
    }

    /// Drops the future without polling it.
    pub(super) fn cancel(self) {
        self.header().raise(ABORTED);
        self.poll();
    }

    fn end(self) -> TaskStatus {
        self.0.home().ready.note_ended(self.header().level());
        if let Some(joiner) = self.header().joiner.take() {
            contain_panic(|| joiner.wake());
        }
        self.header().status()
    }
}

// SAFETY: the reference keeps the header alive, and there is no second `Task` to link it with.
unsafe impl Node for Task {
    #[inline]
    fn into_link(self) -> NonNull<Link> {
        self.0.into_raw().cast()
    }

    #[inline]
    unsafe fn from_link(link: NonNull<Link>) -> Self {
        // SAFETY: this takes back the reference that `into_link` gave up.
        Self(unsafe { TaskRef::from_raw(link.cast()) })
    }
}

/// Polls the future. When it is over, in whatever way, puts the result in its place.
///
/// # Safety
///
/// `task` was made from an `F` and an `X`, and is not polled again after `Ready`.
#[inline(always)]
unsafe fn advance<F: Future, X>(task: &Task) -> Poll<()> {
    let header = task.header();
    // SAFETY: the offset is that of a field of the same allocation.
    let future = unsafe { task.0.as_raw().byte_add(offset_of!(Storage<F, X>, body)) }.cast::<F>();

    let result = if header.has(ABORTED) {
        Err(JoinError::cancelled())
    } else {
        let waker = task.0.lend_waker();
        let poll = || {
            // SAFETY: task-means-future, and the future is dropped where it lies.
            let future = unsafe { Pin::new_unchecked(&mut *future.as_ptr()) };
            future.poll(&mut Context::from_waker(&waker))
        };
        match catch_unwind(AssertUnwindSafe(poll)) {
            Ok(Poll::Pending) => return Poll::Pending,
            Ok(Poll::Ready(output)) => Ok(output),
            Err(payload) => Err(JoinError::panicked(payload)),
        }
    };
    // SAFETY: task-means-future, and the caller polls it no more.
    unsafe { finish(header, future, result) };
    Poll::Ready(())
}

/// Drops the future, and leaves the result in its place. Not inlined, since most polls do not end.
///
/// # Safety
///
/// `future` is that of the task with this header, and is not used again.
#[inline(never)]
unsafe fn finish<F: Future>(
    header: &Header,
    future: NonNull<F>,
    mut result: Result<F::Output, JoinError>,
) {
    // SAFETY: the caller's promise.
    let dropped = catch_unwind(AssertUnwindSafe(|| unsafe { future.drop_in_place() }));
    if let Err(payload) = dropped {
        // The first panic is the one that explains the failure.
        let mut loser = Err(JoinError::panicked(payload));
        if !result.as_ref().is_err_and(JoinError::is_panic) {
            core::mem::swap(&mut result, &mut loser);
        }
        contain_panic(|| drop(loser));
    }

    header.state.set(match result {
        Ok(_) => State::Fulfilled,
        Err(_) => State::Rejected,
    });
    // Read only now, since any of the code above may have dropped the handle.
    if header.has(RESULT_WANTED) {
        // SAFETY: the body is vacant and has room for this type. It makes wanted-means-result true.
        unsafe { future.cast().write(result) };
    } else {
        contain_panic(|| drop(result));
    }
}
