//! A task: one allocation with a header and a future, whose place the result takes later.
//!
//! ```text
//! spawn ─▶ Queued ─ poll ─▶ Running ─▶ Fulfilled or Rejected
//!           ▲  ▲           wake │  │ Pending
//!           │  └─ Pending ─ Woken ◀┘  │
//!           └──────── wake ─ Parked ◀─┘
//! ```
//!
//! Invariant, *state-names-stage*: the future is there until the state is `Fulfilled` or `Rejected`.
//! After that the result is, for as long as `has_handle` is set. Only the executor's thread uses these
//! and the header's cells. Both are gone before the last reference is, so any thread may free a task.

use core::cell::Cell;
use core::mem::{ManuallyDrop, offset_of};
use core::ops::Deref;
use core::pin::Pin;
use core::ptr::NonNull;
use core::sync::atomic::Ordering::{AcqRel, Relaxed};
use core::task::{Context, Poll, RawWakerVTable, Waker};
use std::boxed::Box;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::list::{Links, Node};
use crate::contain::contain_panic;
use crate::scheduler::error::{JoinError, drop_future};
use crate::shim::atomic::{AtomicBool, AtomicU32};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    /// In a ready list.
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

/// What an executor adds to its tasks. Since the vtable is a constant, a poll can inline its wakes.
///
/// # Safety
///
/// The functions of the vtable take a pointer to a task's header, and work on any thread.
pub(crate) unsafe trait Schedule: 'static {
    const WAKER_VTABLE: RawWakerVTable;
}

/// The part of a task that is the same for every type of future.
#[repr(C)]
pub(crate) struct Header<S: 'static> {
    /// First, so that a pointer to the links is a pointer to the task.
    links: Links,
    vtable: &'static Vtable<S>,
    pub(crate) context: S,
    /// Wakes whoever awaits the handle.
    pub(crate) join_waker: Cell<Option<Waker>>,
    references: AtomicU32,
    /// A wake from another thread is on its way.
    pub(super) is_notified: AtomicBool,
    pub(crate) state: Cell<State>,
    /// Its next turn drops the future.
    pub(crate) is_aborted: Cell<bool>,
    /// There is a handle, and it has not taken the result.
    pub(crate) has_handle: Cell<bool>,
}

/// What depends on the type of the future. Written out, it lets a pointer to a task be one word.
struct Vtable<S: 'static> {
    poll: unsafe fn(NonNull<Header<S>>),
    free: unsafe fn(NonNull<Header<S>>),
    stage_offset: usize,
}

#[repr(C)]
pub(crate) struct Storage<F: Future, S: 'static> {
    header: Header<S>,
    pub(crate) stage: Stage<F>,
}

#[repr(C)]
pub(crate) union Stage<F: Future> {
    future: ManuallyDrop<F>,
    result: ManuallyDrop<Result<F::Output, JoinError>>,
}

/// A counted reference to a task, like an `Arc`.
pub(crate) struct Task<S: 'static>(pub(super) NonNull<Header<S>>);

impl<S: Schedule> Task<S> {
    /// Gives one reference for the ready list, and one for the handle.
    ///
    /// # Safety
    ///
    /// `storage` is a leaked box with only its future in it. The task ends, and its result is taken,
    /// before anything that they borrow does.
    #[inline]
    pub(super) unsafe fn new<F: Future>(storage: NonNull<Storage<F, S>>, context: S) -> [Self; 2] {
        let header = Header {
            links: Links::new(),
            vtable: &Vtable {
                poll: poll_future::<F, S>,
                // SAFETY: it is the box that `storage` was.
                free: |task| drop(unsafe { Box::from_raw(task.cast::<Storage<F, S>>().as_ptr()) }),
                stage_offset: const { offset_of!(Storage<F, S>, stage) },
            },
            context,
            join_waker: Cell::new(None),
            references: AtomicU32::new(2),
            is_notified: AtomicBool::new(false),
            state: Cell::new(State::Queued),
            is_aborted: Cell::new(false),
            has_handle: Cell::new(true),
        };
        // SAFETY: the header is the first field.
        unsafe { storage.cast().write(header) };
        [Self(storage.cast()), Self(storage.cast())]
    }

    /// Where the future or its result lies.
    pub(crate) fn stage(&self) -> NonNull<()> {
        // SAFETY: the offset is that of a field of the same allocation.
        unsafe { self.0.byte_add(self.vtable.stage_offset) }.cast()
    }

    /// Polls the future once, or drops it if it was aborted. Never panics.
    ///
    /// # Safety
    ///
    /// The caller has just taken the task from its list.
    #[inline]
    pub(super) unsafe fn poll(&self) {
        self.state.set(State::Running);
        // SAFETY: only a task that has not ended is in a list, and the vtable is its own.
        unsafe { (self.vtable.poll)(self.0) }
    }
}

unsafe fn poll_future<F: Future, S: Schedule>(task: NonNull<Header<S>>) {
    let storage = task.cast::<Storage<F, S>>().as_ptr();
    // SAFETY: state-names-stage.
    let (header, future) = unsafe { (task.as_ref(), (&raw mut (*storage).stage).cast::<F>()) };
    // SAFETY: `Schedule` promises it. The waker borrows the caller's reference, so it is not dropped.
    let waker = ManuallyDrop::new(unsafe { Waker::new(task.as_ptr().cast(), &S::WAKER_VTABLE) });
    // SAFETY: the future is never moved, and is dropped where it lies.
    let poll =
        || unsafe { Pin::new_unchecked(&mut *future) }.poll(&mut Context::from_waker(&waker));
    let result = match (!header.is_aborted.get()).then(|| catch_unwind(AssertUnwindSafe(poll))) {
        Some(Ok(Poll::Pending)) => return,
        Some(Ok(Poll::Ready(output))) => Ok(output),
        Some(Err(payload)) => Err(JoinError::panicked(payload)),
        None => Err(JoinError::cancelled()),
    };
    // SAFETY: the future is not used again.
    unsafe { complete(header, future, result) }
}

/// Drops the future, and leaves the result in its place. Not inlined, since most polls do not end.
#[inline(never)]
unsafe fn complete<F: Future, S>(
    header: &Header<S>,
    future: *mut F,
    mut result: Result<F::Output, JoinError>,
) {
    // SAFETY: the caller is done with it.
    drop_future(&mut result, || unsafe { future.drop_in_place() });
    header.state.set(if result.is_ok() { State::Fulfilled } else { State::Rejected });
    // Read only now, since any of the code above may have dropped the handle.
    if header.has_handle.get() {
        // SAFETY: the stage is vacant, and has room for this type.
        unsafe { future.cast::<Result<F::Output, JoinError>>().write(result) };
    } else {
        contain_panic(|| drop(result));
    }
    if let Some(waker) = header.join_waker.take() {
        contain_panic(|| waker.wake());
    }
}

impl<S> Deref for Task<S> {
    type Target = Header<S>;

    fn deref(&self) -> &Header<S> {
        // SAFETY: this reference keeps it alive.
        unsafe { self.0.as_ref() }
    }
}

impl<S> Clone for Task<S> {
    fn clone(&self) -> Self {
        // A count that wrapped round would free a task that is in use.
        if self.references.fetch_add(1, Relaxed) > u32::MAX / 2 {
            std::process::abort();
        }
        Self(self.0)
    }
}

impl<S> Drop for Task<S> {
    #[inline]
    fn drop(&mut self) {
        if self.references.fetch_sub(1, AcqRel) == 1 {
            // SAFETY: that was the last reference, and it has seen every use of the others.
            unsafe { (self.vtable.free)(self.0) }
        }
    }
}

// SAFETY: the reference keeps the header alive, and only the executor's own is ever linked.
unsafe impl<S> Node for Task<S> {
    fn into_links(self) -> NonNull<Links> {
        ManuallyDrop::new(self).0.cast()
    }

    unsafe fn from_links(links: NonNull<Links>) -> Self {
        Self(links.cast())
    }
}
