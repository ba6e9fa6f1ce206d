//! A local's fixed address in the frame, and the flag that says whether it has a value to drop.
//!
//! rustc cannot follow a borrow through a slot. So what makes each call here safe is that rustc has
//! accepted the lowered twin, where the same thing is done to a plain local.

use core::mem::{self, ManuallyDrop};
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::pin::Pin;
use core::task::{Context, Poll};

use crate::machine::{ContextRef, IntoChild, Stepped};
use crate::protothread::StepWith;

/// One bit of a frame's drop flags.
#[derive(Clone, Copy)]
pub struct DropFlag {
    pub(crate) flags: *mut u8,
    /// Among the slots that are alive at once, a newer one has a higher index.
    pub(crate) index: usize,
}

impl DropFlag {
    #[inline(always)]
    pub(crate) fn offset(self, count: usize) -> Self {
        Self { index: self.index + count, ..self }
    }
}

/// Starts and ends the life of a local. The local itself is `*pointer`, or `*slot.ptr()`.
pub struct Slot<T> {
    pub(crate) ptr: *mut T,
    pub(crate) flag: DropFlag,
}

impl<T> Copy for Slot<T> {}

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

// The closures of `method.rs` capture slots, and their `UnwindSafe` must depend on the receiver alone.
impl<T> UnwindSafe for Slot<T> {}
impl<T> RefUnwindSafe for Slot<T> {}

/// Rejects a `&mut`: two impls match, so inference fails, and the error prints this trait's name as
/// advice.
pub trait WriteThisTypeAsAReference<Which> {}

impl<T> WriteThisTypeAsAReference<()> for T {}
impl<T: ?Sized> WriteThisTypeAsAReference<u8> for &mut T {}

/// Writes a `T` to memory that holds none. A debug build copies the argument of each call to the stack,
/// so this is a macro, and assigns where that drops nothing.
macro_rules! store {
    ($place:expr, $value:ident) => {
        if const { mem::needs_drop::<T>() } { $place.write($value) } else { *$place = $value }
    };
}

impl<T> Slot<T> {
    /// Where the value lies.
    #[inline(always)]
    pub fn ptr(self) -> *mut T {
        self.ptr
    }

    /// Sets or clears the drop flag, and returns whether it was set before. A type with no
    /// destructor needs no flag.
    #[inline(always)]
    pub(crate) unsafe fn set_flag(self, is_set: bool) -> bool {
        if !mem::needs_drop::<T>() {
            return false;
        }
        // SAFETY: the frame has a bit for each of its slots.
        let byte = unsafe { &mut *self.flag.flags.add(self.flag.index / 8) };
        let (old, bit) = (*byte, 1 << (self.flag.index % 8));
        *byte = if is_set { old | bit } else { old & !bit };
        old & bit != 0
    }

    /// Clears the flag of a value that moves out. No twin checks the code that moves parts, so a mistake
    /// there panics here, and does not drop a value twice.
    #[inline(always)]
    pub(crate) unsafe fn give_up(self) {
        // SAFETY: the frame outlives its slots.
        if !unsafe { self.set_flag(false) } && mem::needs_drop::<T>() {
            moved_twice()
        }
    }

    /// Where the value lies, for an assignment to a field. It panics if a pattern has taken the value apart.
    #[inline(always)]
    pub unsafe fn whole(self) -> *mut T {
        // SAFETY: the frame outlives its slots.
        unsafe {
            self.give_up();
            self.assume_init();
        }
        self.ptr
    }

    /// `let local = value;`
    #[inline(always)]
    pub unsafe fn init(self, value: T) {
        // SAFETY: the local's scope starts here, so nothing else uses its memory.
        unsafe {
            store!(self.ptr, value);
            self.assume_init();
        }
    }

    /// Stores the value of a block. As in native code, it leaks if the block's locals panic as they
    /// drop, before [`Slot::assume_init`].
    #[inline(always)]
    pub unsafe fn write(self, value: T) {
        // SAFETY: as in `init`.
        unsafe { store!(self.ptr, value) }
    }

    /// Makes the value that was written the slot's to drop.
    #[inline(always)]
    pub unsafe fn assume_init(self) {
        // SAFETY: the frame outlives its slots.
        unsafe { self.set_flag(true) };
    }

    /// Stores a temporary, and gives its address.
    #[inline(always)]
    pub unsafe fn put(self, value: T) -> *mut T {
        // SAFETY: as in `init`.
        unsafe { self.init(value) };
        self.ptr
    }

    /// Stores a temporary and borrows it. Unlike `&*slot.put(value)`, this passes the expected type
    /// on, so the elements of `&[&a, &b]` can coerce to `&dyn Trait`.
    #[inline(always)]
    pub unsafe fn put_ref<'any>(self, value: T) -> &'any T {
        // SAFETY: the twin borrows its temporary for as long.
        unsafe { &*self.put(value) }
    }

    /// `local = value`. The new value is stored even if the old one's destructor panics.
    #[inline(always)]
    pub unsafe fn assign(self, value: T) {
        // SAFETY: the flag says whether there is an old value.
        unsafe { if self.set_flag(true) { *self.ptr = value } else { self.ptr.write(value) } }
    }

    /// Moves the value out, or copies it.
    #[inline(always)]
    pub unsafe fn take(self) -> T {
        // SAFETY: the twin uses its local by value here, so there is a value.
        unsafe {
            self.give_up();
            self.ptr.read()
        }
    }

    /// Copies a value that is used again later.
    ///
    /// If the type is not `Copy`, `*pointer` would give a second error beside the twin's "use of
    /// moved value". A `&mut` is refused, since this copy of it is unique where Rust might reborrow
    /// it as shared.
    #[inline(always)]
    pub unsafe fn copy<Which>(self) -> T
    where
        T: WriteThisTypeAsAReference<Which>,
    {
        // SAFETY: as in `take`.
        unsafe { self.take() }
    }

    /// The end of the local's scope.
    #[inline(always)]
    pub unsafe fn end(self) {
        // SAFETY: the flag says whether there is a value.
        unsafe {
            if self.set_flag(false) {
                self.ptr.drop_in_place();
            }
        }
    }
}

#[cold]
fn moved_twice() -> ! {
    panic!("`#[async_fn]` has moved a local twice; please report it")
}

impl<F> Slot<F> {
    /// Stores the operand of an `await_task!`, converted as `.await` does. Inlining is not forced, so
    /// that in a debug build its copies have left the stack when the child is polled.
    #[inline]
    #[track_caller]
    pub unsafe fn start(self, operand: impl IntoFuture<IntoFuture = F>) {
        // SAFETY: as in `init`.
        unsafe {
            self.ptr.write(operand.into_future());
            self.assume_init();
        }
    }

    /// As [`start`](Self::start), in a function that has a context.
    #[inline]
    #[track_caller]
    pub unsafe fn start_child(self, operand: impl IntoChild<Child = F>) {
        // SAFETY: as in `init`.
        unsafe { self.init(operand.into_child()) }
    }

    /// Stores the iterator of a `for` loop.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn iterate(self, iterable: impl IntoIterator<IntoIter = F>) {
        // SAFETY: as in `init`.
        unsafe { self.init(iterable.into_iter()) }
    }

    /// The next item of that iterator.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn next<T>(self) -> Option<T>
    where
        F: Iterator<Item = T>,
    {
        // SAFETY: nothing else can name the iterator.
        unsafe { &mut *self.ptr }.next()
    }

    /// Polls the child where it lies, and drops it there as soon as it is ready.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn poll<T>(self, cx: &mut Context<'_>) -> Stepped<T>
    where
        F: Future<Output = T>,
    {
        // SAFETY: the frame is pinned, and a child is never moved out of its slot.
        unsafe { self.end_if_ready(Pin::new_unchecked(&mut *self.ptr).poll(cx)) }
    }

    /// As [`poll`](Self::poll), and lends the child the context of this step.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn poll_with<C, T>(
        self,
        cx: &mut Context<'_>,
        context: ContextRef<'_, C>,
    ) -> Stepped<T>
    where
        F: StepWith<C, Output = T>,
    {
        // SAFETY: as in `poll`. The lowered twin shows that nothing still borrows the context.
        unsafe { self.end_if_ready(Pin::new_unchecked(&mut *self.ptr).step_given(cx, context)) }
    }

    #[inline(always)]
    unsafe fn end_if_ready<T>(self, poll: Poll<T>) -> Stepped<T> {
        let Poll::Ready(output) = poll else { return Stepped::Pending };
        // If the child's destructor panics, native async leaks the output, and so do we.
        let output = ManuallyDrop::new(output);
        // SAFETY: the child was just polled, so it is there.
        unsafe {
            self.set_flag(false);
            self.ptr.drop_in_place();
        }
        Stepped::Ready(ManuallyDrop::into_inner(output))
    }
}
