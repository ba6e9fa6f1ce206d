//! Moving a part of any type out of a slot, when no suspension follows.
//!
//! Only rustc can drop what is left of a half-moved value, and only on the stack. So the step makes a
//! shadow of the local there, and repeats each move in that. The local itself stays in its slot, for
//! every use. Its bytes are copied over the shadow before each move, and before the shadow drops.

use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::ops::{Deref, DerefMut};

use super::{Answer, Asked, No, Slot, Yes, never};

/// Stands for a value of the place's type, in code that never runs.
pub fn value_of<T>(_place: *const T) -> T {
    never()
}

/// The types of the parts that may be moved. If they are all `Copy`, its method is the inherent one.
pub struct Parts<P>(PhantomData<P>);

/// Reads the types off a closure that is never called.
#[inline(always)]
pub fn parts<P>(_values: impl FnOnce() -> P) -> Parts<P> {
    Parts(PhantomData)
}

/// Owns the local, as `.0`.
#[repr(transparent)]
pub struct Shadow<T>(pub T);

impl<T> Shadow<T> {
    /// Moves the whole local.
    #[inline(always)]
    pub fn into_inner(self) -> T {
        self.0
    }
}

/// Stands for a [`Shadow`] where no part moves. The slot still owns the local.
pub struct NoShadow<T>(Slot<T>);

impl<T> Copy for NoShadow<T> {}

impl<T> Clone for NoShadow<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> NoShadow<T> {
    /// # Safety
    ///
    /// As for [`Slot::take`].
    #[inline(always)]
    pub unsafe fn into_inner(self) -> T {
        // SAFETY: the caller's promise is the same.
        unsafe { self.0.take() }
    }
}

impl<T> DerefMut for NoShadow<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Shadow<T> {
        // SAFETY: `Shadow` is transparent, and the twin changes its local here.
        unsafe { &mut *self.0.ptr.cast() }
    }
}

impl<T> Deref for NoShadow<T> {
    type Target = Shadow<T>;

    #[inline(always)]
    fn deref(&self) -> &Shadow<T> {
        // SAFETY: `Shadow` is transparent, and the twin reads its local here.
        unsafe { &*self.0.ptr.cast() }
    }
}

impl<P: Copy> Parts<P> {
    /// As [`MovesParts::shadow`].
    #[inline(always)]
    pub fn shadow<T>(self, slot: Slot<T>) -> NoShadow<T> {
        NoShadow(slot)
    }
}

/// The method of [`Parts`] that are not all `Copy`.
pub trait MovesParts: Sized {
    /// # Safety
    ///
    /// [`follow`] is called on the result at once, and no suspension comes before the local's end.
    #[inline(always)]
    unsafe fn shadow<T>(self, slot: Slot<T>) -> Shadow<T> {
        // SAFETY: the twin has its local here. From now on only the shadow drops it.
        Shadow(unsafe { slot.take() })
    }

    /// The type of a field that a `move` closure takes.
    fn own<Field>(self, field: Field) -> Field {
        field
    }
}

impl<P> MovesParts for Parts<P> {}
impl<Moves, Borrows> MovesParts for Asked<Moves, Borrows> {}

/// A [`Shadow`] or a [`NoShadow`].
pub trait MayShadow<T> {
    /// Which of the two.
    const IS_SHADOW: bool;
}

impl<T> MayShadow<T> for Shadow<T> {
    const IS_SHADOW: bool = true;
}

impl<T> MayShadow<T> for NoShadow<T> {
    const IS_SHADOW: bool = false;
}

/// Ambiguous for the shadow of a type that implements `Deref`.
pub trait AddMoveToThisClosureThatTakesAField<Which> {}

impl<S> AddMoveToThisClosureThatTakesAField<()> for S {}
impl<T: Deref> AddMoveToThisClosureThatTakesAField<u8> for Shadow<T> {}

/// Reads a part, which may be one of a packed struct.
///
/// # Safety
///
/// The twin uses the same place by value, and [`Follower::loses`] follows.
#[inline(always)]
pub unsafe fn read_part<T>(place: *const T) -> T {
    // SAFETY: if it has a destructor, the shadow forgets it.
    unsafe { place.read_unaligned() }
}

/// Keeps a shadow up to date. It drops just before the shadow does.
pub struct Follower<T, S: MayShadow<T>, Newer> {
    slot: Slot<T>,
    shadow: *mut S,
    /// Ends the newer locals, whose destructors may still change this one.
    newer: ManuallyDrop<Newer>,
}

/// # Safety
///
/// `shadow` was made from `slot`, and outlives the result.
#[inline(always)]
pub unsafe fn follow<T, S: MayShadow<T>, Newer>(
    slot: Slot<T>,
    shadow: *mut S,
    newer: Newer,
) -> Follower<T, S, Newer> {
    Follower { slot, shadow, newer: ManuallyDrop::new(newer) }
}

impl<T, S: MayShadow<T>, Newer> Follower<T, S, Newer> {
    /// Brings the shadow up to date.
    #[inline(always)]
    pub fn sync(&self) {
        drop(SyncOnDrop(self.slot, self.shadow));
    }

    /// Whether a part that was read from the slot has to be moved out of the shadow too.
    #[inline(always)]
    pub fn loses<Part>(&self, _part: &Part) -> bool {
        self.sync();
        core::mem::needs_drop::<Part>()
    }

    /// As [`Self::sync`], for a closure that will name fields of the shadow. No `Deref` may run there.
    #[inline(always)]
    pub fn sync_own_fields<Which>(&self)
    where
        S: AddMoveToThisClosureThatTakesAField<Which>,
    {
        self.sync();
    }

    /// Comes before an assignment to a field of the shadow.
    ///
    /// # Safety
    ///
    /// `field` finds the same field in the slot, and the result drops right after the assignment.
    #[inline(always)]
    pub unsafe fn refill<F>(&self, field: impl FnOnce() -> *mut F) -> Option<Refill<F>> {
        self.sync();
        let in_slot = S::IS_SHADOW.then(field)?;
        let offset = in_slot.addr().wrapping_sub(self.slot.ptr.addr());
        // A field that is elsewhere is behind a `Box`, which the two share.
        (offset < size_of::<T>())
            .then(|| Refill { in_slot, in_shadow: self.shadow.wrapping_byte_add(offset).cast() })
    }
}

/// `value`, once the shadow is up to date.
#[inline(always)]
pub fn synced<V, T, S: MayShadow<T>, Newer>(value: V, follower: &Follower<T, S, Newer>) -> V {
    follower.sync();
    value
}

/// Copies a field's new value to the slot, even if the old one's destructor panics.
pub struct Refill<F> {
    in_slot: *mut F,
    in_shadow: *const F,
}

impl<F> Drop for Refill<F> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: both are that field, which may be one of a packed struct.
        unsafe { self.in_slot.write_unaligned(self.in_shadow.read_unaligned()) }
    }
}

impl<T, S: MayShadow<T>, Newer> Drop for Follower<T, S, Newer> {
    #[inline(always)]
    fn drop(&mut self) {
        let _sync = SyncOnDrop(self.slot, self.shadow);
        // SAFETY: it is not used again.
        unsafe { ManuallyDrop::drop(&mut self.newer) }
    }
}

struct SyncOnDrop<T, S: MayShadow<T>>(Slot<T>, *mut S);

impl<T, S: MayShadow<T>> Drop for SyncOnDrop<T, S> {
    #[inline(always)]
    fn drop(&mut self) {
        if S::IS_SHADOW {
            // SAFETY: this copies bytes, not a value, so the parts that have moved do no harm.
            unsafe { self.0.ptr.copy_to_nonoverlapping(self.1.cast(), 1) }
        }
    }
}

/// Whether a use by value is a move. `Choice` is as in [`Part`](super::Part).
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

impl<Moves: Answer, Copies: Answer> Asked<Moves, Copies> {
    /// The verdict on a use by value of a place, which is never evaluated.
    #[inline(always)]
    pub fn is_moved<T, Choice>(_place: impl FnOnce() -> *const T, _choice: Choice) -> Self
    where
        T: ByValueUse<Choice, Moves = Moves, Copies = Copies>,
    {
        Self::new()
    }
}
