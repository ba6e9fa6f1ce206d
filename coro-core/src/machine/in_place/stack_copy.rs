//! Moving a part of any type out of a slot, when no suspension follows.
//!
//! ```text
//! return reply.body;  →  reply_copy = moved_parts(..).stack_copy(reply_slot);
//!                        let body = read_part(&raw const (*reply).body);
//!                        reply_copy_guard.forget_part(&body, reply_copy.0.body, 0);
//!                        return body;
//! ```
//!
//! Only rustc can drop what is left of a half-moved value, and only on the stack. So the step
//! copies the local there, and repeats each move in the copy, which then drops the other fields.
//!
//! The user's code still sees only the local in its slot, since something may point at that. A
//! [`CopyGuard`] writes the slot's bytes over the copy before each move, and before the copy drops.

use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::ops::{Deref, DerefMut};

use crate::machine::{Answer, FieldProbe, LateCopy, No, Slot, Yes, never};

/// Stands for a value of the place's type, in code that never runs.
pub fn value_of<T>(_place: *const T) -> T {
    never()
}

/// The types of the parts that may be moved. If they are all `Copy`, method lookup finds the
/// inherent `stack_copy`, which copies nothing. Otherwise it finds that of [`MovesParts`].
pub struct Parts<P, Choice>(PhantomData<(P, Choice)>);

/// Reads the types off a closure that is never called. `Choice` is that of [`LateCopy`].
#[inline(always)]
pub fn moved_parts<P, Choice>(_values: impl FnOnce() -> P, _choice: Choice) -> Parts<P, Choice> {
    Parts(PhantomData)
}

/// Owns the local, as `.0`.
#[repr(transparent)]
pub struct StackCopy<T>(pub T);

impl<T> StackCopy<T> {
    /// Moves the whole local.
    #[inline(always)]
    pub fn into_inner(self) -> T {
        self.0
    }
}

/// Stands for a [`StackCopy`] where no part moves. The slot still owns the local.
pub struct NoStackCopy<T>(Slot<T>);

impl<T> Copy for NoStackCopy<T> {}

impl<T> Clone for NoStackCopy<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> NoStackCopy<T> {
    /// # Safety
    ///
    /// As for [`Slot::take`].
    #[inline(always)]
    pub unsafe fn into_inner(self) -> T {
        // SAFETY: the caller's promise is the same.
        unsafe { self.0.take() }
    }
}

impl<T> DerefMut for NoStackCopy<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut StackCopy<T> {
        // SAFETY: `StackCopy` is transparent, and the twin changes its local here.
        unsafe { &mut *self.0.ptr.cast() }
    }
}

impl<T> Deref for NoStackCopy<T> {
    type Target = StackCopy<T>;

    #[inline(always)]
    fn deref(&self) -> &StackCopy<T> {
        // SAFETY: `StackCopy` is transparent, and the twin reads its local here.
        unsafe { &*self.0.ptr.cast() }
    }
}

impl<P: LateCopy<Choice>, Choice> Parts<P, Choice> {
    /// # Safety
    ///
    /// As for [`MovesParts::stack_copy`].
    #[inline(always)]
    pub unsafe fn stack_copy<T>(self, slot: Slot<T>) -> NoStackCopy<T> {
        // SAFETY: the frame outlives its slots.
        unsafe { slot.whole() };
        NoStackCopy(slot)
    }
}

/// The method of [`Parts`] that are not all `Copy`.
pub trait MovesParts: Sized {
    /// # Safety
    ///
    /// [`keep_in_sync`] is called on the result at once, and no suspension comes before the local's end.
    #[inline(always)]
    unsafe fn stack_copy<T>(self, slot: Slot<T>) -> StackCopy<T> {
        // SAFETY: the twin has its local here. From now on only the stack copy drops it.
        StackCopy(unsafe { slot.take() })
    }

    /// The type of a field that a `move` closure takes.
    fn own<Field>(self, field: Field) -> Field {
        field
    }
}

impl<P, Choice> MovesParts for Parts<P, Choice> {}
impl<Moves, Borrows> MovesParts for FieldProbe<Moves, Borrows> {}

/// A [`StackCopy`] or a [`NoStackCopy`].
pub trait MaybeStackCopy<T> {
    /// Which of the two.
    const IS_COPY: bool;
    /// The same as a type.
    type IsCopy: Answer;
    /// The opposite.
    type IsNoCopy: Answer;
}

impl<T> MaybeStackCopy<T> for StackCopy<T> {
    const IS_COPY: bool = true;
    type IsCopy = Yes;
    type IsNoCopy = No;
}

impl<T> MaybeStackCopy<T> for NoStackCopy<T> {
    const IS_COPY: bool = false;
    type IsCopy = No;
    type IsNoCopy = Yes;
}

/// Rejects the stack copy of a type that implements `Deref`: two impls match, so inference fails,
/// and the error prints this trait's name as advice.
pub trait AddMoveToThisClosureThatTakesAField<Which> {}

impl<S> AddMoveToThisClosureThatTakesAField<()> for S {}
impl<T: Deref> AddMoveToThisClosureThatTakesAField<u8> for StackCopy<T> {}

/// Reads a part, which may be one of a packed struct.
///
/// # Safety
///
/// The twin uses the same place by value, and [`CopyGuard::loses`] follows.
#[inline(always)]
pub unsafe fn read_part<T>(place: *const T) -> T {
    // SAFETY: if it has a destructor, the stack copy forgets it.
    unsafe { place.read_unaligned() }
}

/// Rejects a `&mut` part of a local that has a destructor, which would run on the stack copy although nothing has moved. Two
/// impls then match and none for `i32`, so [the choice](crate::machine::Part) fails. A `Box` is accepted, since its
/// contents stay where they are.
#[diagnostic::on_unimplemented(
    message = "this `&mut` is used by value for the last time, in a local that implements `Drop`",
    note = "write `&mut *` before it"
)]
pub trait LeavesLocalInPlace<Choice> {}

#[diagnostic::do_not_recommend]
impl<S, Part> LeavesLocalInPlace<u8> for (S, Part) {}
#[diagnostic::do_not_recommend]
#[expect(drop_bounds, reason = "the question is whether `T` itself has a destructor")]
impl<T: Drop, U: ?Sized> LeavesLocalInPlace<u16> for (StackCopy<T>, &mut U) {}
#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<T: ?Sized, U: ?Sized> LeavesLocalInPlace<i32> for (StackCopy<alloc::boxed::Box<T>>, &mut U) {}

/// Keeps a stack copy up to date. It drops just before the stack copy does.
pub struct CopyGuard<T, S: MaybeStackCopy<T>, Newer> {
    slot: Slot<T>,
    stack_copy: *mut S,
    /// Ends the newer locals, whose destructors may still change this one.
    newer: ManuallyDrop<Newer>,
}

/// # Safety
///
/// `stack copy` was made from `slot`, and outlives the result.
#[inline(always)]
pub unsafe fn keep_in_sync<T, S: MaybeStackCopy<T>, Newer>(
    slot: Slot<T>,
    stack_copy: *mut S,
    newer: Newer,
) -> CopyGuard<T, S, Newer> {
    CopyGuard { slot, stack_copy, newer: ManuallyDrop::new(newer) }
}

impl<T, S: MaybeStackCopy<T>, Newer> CopyGuard<T, S, Newer> {
    /// Brings the stack copy up to date.
    #[inline(always)]
    pub fn sync(&self) {
        drop(SyncOnDrop(self.slot, self.stack_copy));
    }

    /// Asks whether the local has moved to the stack copy.
    #[inline(always)]
    pub fn owns_local(&self) -> FieldProbe<S::IsCopy, S::IsNoCopy> {
        FieldProbe::new()
    }

    /// Whether a part that was read from the slot has to be moved out of the stack copy too.
    #[inline(always)]
    pub fn loses<Part>(&self, _part: &Part) -> bool {
        self.sync();
        core::mem::needs_drop::<Part>()
    }

    /// Makes that move. Since the type is known beforehand, a `&mut` is only reborrowed, as it is in the twin.
    #[inline(always)]
    pub fn forget_part<Part, Choice>(&self, _read: &Part, in_stack_copy: Part, _choice: Choice)
    where
        (S, Part): LeavesLocalInPlace<Choice>,
    {
        core::mem::forget(in_stack_copy);
    }

    /// As [`Self::sync`], for a closure that will name fields of the stack copy. No `Deref` may run there.
    #[inline(always)]
    pub fn sync_own_fields<Which>(&self)
    where
        S: AddMoveToThisClosureThatTakesAField<Which>,
    {
        self.sync();
    }

    /// Comes before an assignment to a field of the stack copy.
    ///
    /// # Safety
    ///
    /// `field` finds the same field in the slot, and the result drops right after the assignment.
    #[inline(always)]
    pub unsafe fn refill<F>(&self, field: impl FnOnce() -> *mut F) -> Option<Refill<F>> {
        self.sync();
        let in_slot = S::IS_COPY.then(field)?;
        let offset = in_slot.addr().wrapping_sub(self.slot.ptr.addr());
        // A field that is elsewhere is behind a `Box`, which the two share.
        (offset < size_of::<T>()).then(|| Refill {
            in_slot,
            in_stack_copy: self.stack_copy.wrapping_byte_add(offset).cast(),
        })
    }
}

/// `value`, once the stack copy is up to date.
#[inline(always)]
pub fn synced<V, T, S: MaybeStackCopy<T>, Newer>(
    value: V,
    copy_guard: &CopyGuard<T, S, Newer>,
) -> V {
    copy_guard.sync();
    value
}

/// Copies a field's new value to the slot, even if the old one's destructor panics.
pub struct Refill<F> {
    in_slot: *mut F,
    in_stack_copy: *const F,
}

impl<F> Drop for Refill<F> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: both are that field, which may be one of a packed struct.
        unsafe { self.in_slot.write_unaligned(self.in_stack_copy.read_unaligned()) }
    }
}

impl<T, S: MaybeStackCopy<T>, Newer> Drop for CopyGuard<T, S, Newer> {
    #[inline(always)]
    fn drop(&mut self) {
        let _sync = SyncOnDrop(self.slot, self.stack_copy);
        // SAFETY: it is not used again.
        unsafe { ManuallyDrop::drop(&mut self.newer) }
    }
}

struct SyncOnDrop<T, S: MaybeStackCopy<T>>(Slot<T>, *mut S);

impl<T, S: MaybeStackCopy<T>> Drop for SyncOnDrop<T, S> {
    #[inline(always)]
    fn drop(&mut self) {
        if S::IS_COPY {
            // SAFETY: this copies bytes, not a value, so the parts that have moved do no harm.
            unsafe { self.0.ptr.copy_to_nonoverlapping(self.1.cast(), 1) }
        }
    }
}

/// Whether a use by value is a move. `Choice` is as in [`Part`](crate::machine::Part).
pub trait ByValueUse<Choice> {
    /// The answer.
    type Moves: Answer;
    /// The opposite.
    type Copies: Answer;
}

impl<T: Copy> ByValueUse<i32> for T {
    type Moves = No;
    type Copies = Yes;
}

impl<T> ByValueUse<u8> for T {
    type Moves = Yes;
    type Copies = No;
}

impl<Moves: Answer, Copies: Answer> FieldProbe<Moves, Copies> {
    /// Asks whether using a place by value moves it. The place is never evaluated.
    #[inline(always)]
    pub fn is_moved<T, Choice>(_place: impl FnOnce() -> *const T, _choice: Choice) -> Self
    where
        T: ByValueUse<Choice, Moves = Moves, Copies = Copies>,
    {
        Self::new()
    }
}
