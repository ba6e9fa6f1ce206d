//! Counted references to a task. A `Waker` is one of them.
//!
//! A waker can be cloned, woken and dropped on any thread, yet nearly always stays on the
//! scheduler's. So a task has two counts, whose sum is the number of references:
//!
//! | | At home | On another thread |
//! | --- | --- | --- |
//! | clone | add to `local_refs` | add to `shared_refs` |
//! | drop | take from `local_refs`, but its last one only if `shared_refs` is empty | take from `shared_refs`; if it is empty, post the reference home |
//! | wake | move the task to the ready list | post a wake, unless one is on its way |
//!
//! Invariants:
//!
//! - *counted-means-alive*: a task's memory, and its [`Home`], last as long as any reference.
//! - *one-keeper*: `local_refs` is used by the scheduler's thread until the scheduler is dropped,
//!   and after that by whoever holds the inbox's lock. Only that keeper frees the task.
//!
//! A forgotten waker leaks the task's memory, though not its future.

use core::mem::ManuallyDrop;
use core::ptr::NonNull;
use core::task::{RawWaker, RawWakerVTable, Waker};

use super::details::Details;
use super::home::Home;
use super::inbox::Post;
use super::task::{DETAILED, DETAILS_OFFSET, Header};
use crate::shim::Arc;

/// Not `Send`: it reaches another thread only inside a `Waker` or a [`Post`].
#[derive(PartialEq, Eq)]
pub(super) struct TaskRef(NonNull<Header>);

impl TaskRef {
    /// # Safety
    ///
    /// `header` points to a whole task, and the caller hands over one counted reference.
    #[inline]
    pub(super) unsafe fn from_raw(header: NonNull<Header>) -> Self {
        Self(header)
    }

    #[inline]
    pub(super) fn into_raw(self) -> NonNull<Header> {
        ManuallyDrop::new(self).0
    }

    #[inline]
    pub(super) fn as_raw(&self) -> NonNull<Header> {
        self.0
    }

    #[inline]
    pub(super) fn header(&self) -> &Header {
        // SAFETY: counted-means-alive.
        let header = unsafe { self.0.as_ref() };
        header.tripwire.note_use();
        header
    }

    pub(super) fn details(&self) -> Option<&Details> {
        // SAFETY: counted-means-alive.
        self.details_place().map(|details| unsafe { details.as_ref() })
    }

    #[inline]
    fn details_place(&self) -> Option<NonNull<Details>> {
        // SAFETY: the flag says that the allocation has this field.
        self.header().has(DETAILED).then(|| unsafe { self.0.byte_add(DETAILS_OFFSET) }.cast())
    }

    /// Where the future or its result lies.
    #[inline]
    pub(super) fn body(&self) -> NonNull<()> {
        // SAFETY: the offset is that of a field of the same allocation.
        unsafe { self.0.byte_add(self.header().kind.body_offset) }.cast()
    }

    #[inline]
    pub(super) fn home(&self) -> &Home {
        // SAFETY: counted-means-alive.
        unsafe { &*self.header().home }
    }

    /// Posting gives a reference away, after which only this keeps the home alive.
    fn hold_home(&self) -> Arc<Home> {
        // SAFETY: the pointer is an `Arc`'s, which counted-means-alive, and it is only borrowed.
        let borrowed = ManuallyDrop::new(unsafe { Arc::from_raw(self.header().home) });
        Arc::clone(&borrowed)
    }

    /// A waker that borrows this reference's count. It must not be used after `self` is gone.
    #[inline]
    pub(super) fn lend_waker(&self) -> ManuallyDrop<Waker> {
        // SAFETY: the functions of `VTABLE` take a task, and work on any thread.
        ManuallyDrop::new(unsafe { Waker::new(self.0.as_ptr().cast(), &VTABLE) })
    }

    #[inline]
    pub(super) fn wake(&self) {
        if self.home().is_here() {
            // SAFETY: it is the task's own home, on its own thread.
            unsafe { self.home().wake(self) };
        } else {
            Self::post_wake(ManuallyDrop::new(Self(self.0)));
        }
    }

    /// Borrows `task` by value, so that the caller's pointer can stay in a register.
    #[cold]
    fn post_wake(task: ManuallyDrop<Self>) {
        if task.header().shared_refs.claim_wake() {
            task.hold_home().post(Post::Wake(Self::clone(&task)));
        }
    }

    /// Gives up this reference as the keeper, and says whether that freed the task.
    ///
    /// # Safety
    ///
    /// The caller is the one-keeper.
    #[inline]
    pub(super) unsafe fn release(self) -> bool {
        let task = ManuallyDrop::new(self);
        let header = task.header();
        if header.local_refs.get() > 1 {
            header.local_refs.set(header.local_refs.get() - 1);
            return false;
        }
        if header.shared_refs.try_take() {
            return false;
        }
        let (layout, details) = (header.kind.layout, task.details_place());
        header.tripwire.note_free();
        // SAFETY: that was the last reference. The task has ended and its handle is gone, so only
        // the details need dropping, and this is the layout of the `Box` that it came from.
        unsafe {
            if let Some(details) = details {
                details.drop_in_place();
            }
            std::alloc::dealloc(task.0.as_ptr().cast(), layout);
        }
        true
    }

    /// Not inlined, so that the common drop stays small.
    ///
    /// # Safety
    ///
    /// This is the task's own thread, and its scheduler is alive.
    #[inline(never)]
    unsafe fn release_last_at_home(self) {
        let home = self.header().home;
        // SAFETY: at home we are the one-keeper, and the scheduler still holds `home`.
        unsafe {
            if self.release() {
                (*home).note_freed();
            }
        }
    }

    #[cold]
    fn release_abroad(self) {
        if self.header().shared_refs.try_take() {
            core::mem::forget(self);
        } else {
            self.hold_home().post(Post::Release(self));
        }
    }
}

impl Clone for TaskRef {
    #[inline]
    fn clone(&self) -> Self {
        let header = self.header();
        if self.home().is_here() && header.local_refs.get() < u16::MAX {
            header.local_refs.set(header.local_refs.get() + 1);
        } else {
            header.shared_refs.add();
        }
        Self(self.0)
    }
}

impl Drop for TaskRef {
    #[inline]
    fn drop(&mut self) {
        let header = self.header();
        if !self.home().is_here() {
            Self(self.0).release_abroad();
        } else if header.local_refs.get() > 1 {
            header.local_refs.set(header.local_refs.get() - 1);
        } else {
            // SAFETY: `is_here` has just said so.
            unsafe { Self(self.0).release_last_at_home() };
        }
    }
}

pub(super) static VTABLE: RawWakerVTable = RawWakerVTable::new(
    |data| RawWaker::new(TaskRef::clone(&borrow(data)).into_raw().as_ptr().cast(), &VTABLE),
    |data| ManuallyDrop::into_inner(borrow(data)).wake(),
    |data| borrow(data).wake(),
    |data| drop(ManuallyDrop::into_inner(borrow(data))),
);

/// The reference inside a waker. Only for the functions of `VTABLE`.
fn borrow(data: *const ()) -> ManuallyDrop<TaskRef> {
    // SAFETY: a waker with `VTABLE` holds a pointer to a task.
    ManuallyDrop::new(TaskRef(unsafe { NonNull::new_unchecked(data.cast_mut().cast()) }))
}
