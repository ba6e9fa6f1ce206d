//! A fixed address for a local that is borrowed across a suspension.
//!
//! The value lies in a [`Slot`] of the pinned machine, and the state holds its owner, a [`Pinned`].
//! Moving the owner moves nothing else, and dropping it drops the value, so drop order follows
//! from ordinary ownership.
//!
//! Two invariants carry every `unsafe` here, and the macro upholds both:
//!
//! - **checked-by-the-copy**: generated code touches a slot only where the never-run copy of the
//!   function touches the plain local in the same way. rustc has accepted that copy, so the value
//!   is initialised and no borrow conflicts.
//! - **one-tenant**: slots overlap only when their locals' scopes do not, and a `Pinned` never
//!   leaves its machine, which does not move.

use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::{self, ManuallyDrop};
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::pin::Pin;
use core::ptr;

/// Room for a `T` inside a machine, for the length of one poll.
pub struct Slot<'poll, T>(*mut T, PhantomData<&'poll ()>);

impl<T> Clone for Slot<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slot<'_, T> {}

/// Room for two locals that are in scope together.
pub struct Both<A, B>(A, B);

/// Room for two locals that never are.
#[repr(C)]
pub union Either<A, B> {
    first: ManuallyDrop<A>,
    second: ManuallyDrop<B>,
}

impl<'poll, A, B> Slot<'poll, Both<A, B>> {
    /// Divides the room in two.
    #[inline(always)]
    pub fn side_by_side(self) -> (Slot<'poll, A>, Slot<'poll, B>) {
        // SAFETY: a slot points at room for its type, so both fields are in bounds.
        unsafe { (Slot::at(&raw mut (*self.0).0), Slot::at(&raw mut (*self.0).1)) }
    }
}

impl<'poll, A, B> Slot<'poll, Either<A, B>> {
    /// Lets two locals take turns in the same room.
    #[inline(always)]
    pub fn overlapping(self) -> (Slot<'poll, A>, Slot<'poll, B>) {
        (Slot::at(self.0.cast()), Slot::at(self.0.cast()))
    }
}

impl<T> Slot<'_, T> {
    #[inline(always)]
    pub(super) fn at(room: *mut T) -> Self {
        Self(room, PhantomData)
    }

    /// Moves `value` in.
    ///
    /// # Safety
    ///
    /// One-tenant: the slot is vacant, and the result stays in this machine.
    #[inline(always)]
    pub unsafe fn pin(self, value: T) -> Pinned<T> {
        // SAFETY: one-tenant.
        unsafe { self.0.write(value) };
        Pinned(Cell::new(self.0))
    }

    /// The owner of a local that has no value yet.
    #[inline(always)]
    pub fn vacant(self) -> Pinned<T> {
        Pinned(Cell::new(ptr::null_mut()))
    }

    /// Takes up a local that a state kept as a [`Resting`].
    #[inline(always)]
    pub fn resume(self, _: Resting<T>) -> Pinned<T> {
        Pinned(Cell::new(self.0))
    }

    /// The local, for the arguments of an unknown macro. A closure hidden in there captures the
    /// slot and not the owner, so it cannot outlive the poll.
    #[inline(always)]
    pub fn ptr(&self) -> *mut T {
        self.0
    }
}

/// Stands in a state for a slot's value that has no destructor, and takes no room.
pub struct Resting<T>(PhantomData<T>);

/// Owns the value in a slot. The pointer is null while there is nothing to drop.
pub struct Pinned<T>(Cell<*mut T>);

impl<T> Pinned<T> {
    /// Where the user wrote `x`, the machine has the place `*x.ptr()`. A raw pointer disturbs no
    /// borrow that is still alive, as a fresh `&mut` would.
    #[inline(always)]
    pub fn ptr(&self) -> *mut T {
        self.0.get()
    }

    /// With nothing to drop, the pointer is needed only by the next poll, whose [`Slot`] has it.
    #[inline(always)]
    pub fn rest(self) -> Resting<T> {
        const { assert!(!mem::needs_drop::<T>(), "`#[async_fn]` took this type for a primitive one") }
        Resting(PhantomData)
    }

    /// Moves, copies or reborrows the value. Only a move can concern a type with a destructor,
    /// and any other value may stay where it is.
    ///
    /// # Safety
    ///
    /// Checked-by-the-copy.
    #[inline(always)]
    pub unsafe fn take(&self) -> T {
        let value = self.0.get();
        if mem::needs_drop::<T>() {
            self.0.set(ptr::null_mut());
        }
        // SAFETY: checked-by-the-copy; the value is there.
        unsafe { value.read() }
    }

    /// Takes the value if a pattern that moves it matches.
    ///
    /// # Safety
    ///
    /// Checked-by-the-copy.
    #[inline(always)]
    pub unsafe fn take_if(&self, matches: impl FnOnce(*mut T) -> bool) -> Option<T> {
        // SAFETY: checked-by-the-copy.
        matches(self.ptr()).then(|| unsafe { self.take() })
    }

    /// Assigns to a local that may have no value.
    ///
    /// # Safety
    ///
    /// Checked-by-the-copy, and `slot` is the one that made `self`.
    #[inline(always)]
    pub unsafe fn set(&self, slot: Slot<'_, T>, value: T) -> &Self {
        if self.0.replace(slot.0).is_null() {
            // SAFETY: one-tenant; the slot is vacant.
            unsafe { slot.0.write(value) };
        } else {
            // SAFETY: checked-by-the-copy; the old value is there and nothing borrows it.
            unsafe { *slot.0 = value };
        }
        self
    }

    /// `pin!(value)`.
    ///
    /// # Safety
    ///
    /// As for [`Pinned::set`], and nothing else touches the value.
    #[inline(always)]
    pub unsafe fn set_pinned<'any>(&self, slot: Slot<'_, T>, value: T) -> Pin<&'any mut T> {
        // SAFETY: one-tenant; the value stays in the slot until `self` drops it there.
        unsafe { Pin::new_unchecked(&mut *self.set(slot, value).ptr()) }
    }

    /// What a closure captures from, as `**x`. No reference to the whole value is made, so the
    /// closure borrows just the fields that it would have, shared or not as rustc decides.
    ///
    /// # Safety
    ///
    /// Checked-by-the-copy, and the result serves only to create a closure that is not `move`.
    #[inline(always)]
    pub unsafe fn for_closure<'any>(&self) -> &'any mut &'any mut T {
        // SAFETY: checked-by-the-copy; the pointer is not null, so it is laid out as a reference.
        unsafe { &mut *self.0.as_ptr().cast() }
    }

    /// Drops the value when the result drops.
    ///
    /// # Safety
    ///
    /// Checked-by-the-copy: the value is a temporary of the statement that holds the result.
    #[inline(always)]
    pub unsafe fn releasing(&self) -> impl Sized {
        struct Releasing<'a, T>(&'a Pinned<T>);

        impl<T> Drop for Releasing<'_, T> {
            fn drop(&mut self) {
                drop(self.0.hand_over());
            }
        }

        Releasing(self)
    }

    /// Gives the duty to drop the value to a new owner, and leaves the value where it is.
    #[inline(always)]
    pub(super) fn hand_over(&self) -> Self {
        let value = self.0.get();
        if mem::needs_drop::<T>() {
            self.0.set(ptr::null_mut());
        }
        Self(Cell::new(value))
    }
}

impl<T> Drop for Pinned<T> {
    #[inline(always)]
    fn drop(&mut self) {
        let value = self.0.get();
        if mem::needs_drop::<T>() && !value.is_null() {
            // SAFETY: one-tenant; a pointer that is not null owns a value in a live slot.
            unsafe { value.drop_in_place() };
        }
    }
}

// SAFETY: a `Pinned<T>` owns its `T`, as a `Box` does.
unsafe impl<T: Send> Send for Pinned<T> {}
// SAFETY: the `Cell` changes only during a poll, which has the machine to itself.
unsafe impl<T: Sync> Sync for Pinned<T> {}
impl<T: UnwindSafe> UnwindSafe for Pinned<T> {}
impl<T: RefUnwindSafe> RefUnwindSafe for Pinned<T> {}
