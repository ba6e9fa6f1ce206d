//! How the slots of a frame lie. An expansion draws that after its `loop`, and rustc infers the types:
//!
//! ```text
//! frame.has_layout(And((buf_slot, total_slot), Or((read,), (count_slot, write))))
//! ```
//!
//! The slots are numbered from left to right, and `frame.local(1)` finds `total` by its number.
//! The slots of a tuple and the two sides of an [`And`] lie beside each other, oldest first. The
//! sides of an [`Or`] are never alive at once, and share their memory.

use core::mem::{ManuallyDrop, offset_of};

use crate::machine::{DropFlag, Slot};

/// The memory of some locals.
pub trait Locals {
    /// Their types in bare tuples.
    type Shallow;

    /// How many there are, which is how many drop flags they take.
    const COUNT: usize;

    /// The distance in bytes to the one with this number.
    fn offset(index: usize) -> usize;

    /// Drops those that are alive, newest first and all of them even if one panics. It leaves
    /// out the ones whose flag comes before `oldest`.
    ///
    /// # Safety
    ///
    /// `first` is the flag of the first of them.
    unsafe fn end(this: *mut Self, first: DropFlag, oldest: usize);
}

/// The slots of some locals.
pub trait Slots {
    /// What they point into.
    type Locals: Locals;
}

/// The arguments of a function. They never overlap, and their types are known from the start.
pub trait Arguments: Locals {
    /// A pointer and a slot for each.
    type Places;

    /// # Safety
    ///
    /// As for [`Locals::end`].
    unsafe fn places(this: *mut Self, first: DropFlag) -> Self::Places;
}

/// Calls [`Locals::end`] as it drops.
pub struct EndOnDrop<L: Locals> {
    pub(crate) locals: *mut L,
    pub(crate) first: DropFlag,
    pub(crate) oldest: usize,
}

impl<L: Locals> Drop for EndOnDrop<L> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: this module and `in_place` make one only for the locals of a live frame.
        unsafe { L::end(self.locals, self.first, self.oldest) }
    }
}

struct EndSlot<T>(Option<Slot<T>>);

impl<T> Drop for EndSlot<T> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(slot) = self.0 {
            // SAFETY: the slot's scope has ended.
            unsafe { slot.end() }
        }
    }
}

/// Several slots whose scopes end together.
pub trait Scope {
    /// Ends them from last to first, all of them even if one panics.
    ///
    /// # Safety
    ///
    /// As for [`Slot::end`].
    unsafe fn end(self);
}

/// The end of a scope with several slots.
///
/// # Safety
///
/// As for [`Slot::end`].
#[inline(always)]
pub unsafe fn end(scope: impl Scope) {
    // SAFETY: the caller's promise is the same.
    unsafe { scope.end() }
}

macro_rules! tuples {
    ($($count:literal: $($T:ident $index:tt)*;)*) => {$(
        impl<$($T),*> Slots for ($(Slot<$T>,)*) {
            type Locals = ($($T,)*);
        }

        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($T),*> Arguments for ($($T,)*) {
            type Places = ($((*mut $T, Slot<$T>),)*);

            #[inline(always)]
            unsafe fn places(this: *mut Self, first: DropFlag) -> Self::Places {
                ($({
                    // SAFETY: `this` points at a whole tuple.
                    let ptr = unsafe { &raw mut (*this).$index };
                    (ptr, Slot { ptr, flag: first.offset($index) })
                },)*)
            }
        }

        #[allow(unused_variables)]
        impl<$($T),*> Locals for ($($T,)*) {
            type Shallow = Self;

            const COUNT: usize = $count;

            #[inline]
            fn offset(index: usize) -> usize {
                match index {
                    $($index => offset_of!(Self, $index),)*
                    _ => unreachable!("the layout has no such slot"),
                }
            }

            #[inline(always)]
            unsafe fn end(this: *mut Self, first: DropFlag, oldest: usize) {
                // SAFETY: the caller's promise is the same.
                let places = unsafe { Self::places(this, first) };
                $(let _end = EndSlot((first.index + $index >= oldest).then_some(places.$index.1));)*
            }
        }

        impl<$($T),*> Scope for ($(Slot<$T>,)*) {
            #[inline(always)]
            unsafe fn end(self) {
                $(let _end = EndSlot(Some(self.$index));)*
            }
        }
    )*};
}

tuples! {
    0: ;
    1: A 0;
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
    6: A 0 B 1 C 2 D 3 E 4 F 5;
    7: A 0 B 1 C 2 D 3 E 4 F 5 G 6;
    8: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7;
    9: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8;
    10: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9;
    11: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10;
    12: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11;
}

/// Older and newer ones, beside each other.
pub struct And<Older, Newer>(pub Older, pub Newer);

impl<A: Slots, B: Slots> Slots for And<A, B> {
    type Locals = And<A::Locals, B::Locals>;
}

impl<A: Arguments, B: Arguments> Arguments for And<A, B> {
    type Places = (A::Places, B::Places);

    #[inline(always)]
    unsafe fn places(this: *mut Self, first: DropFlag) -> Self::Places {
        let second = first.offset(A::COUNT);
        // SAFETY: the flags of `B` follow those of `A`.
        unsafe { (A::places(&raw mut (*this).0, first), B::places(&raw mut (*this).1, second)) }
    }
}

impl<A: Locals, B: Locals> Locals for And<A, B> {
    type Shallow = (A::Shallow, B::Shallow);

    const COUNT: usize = A::COUNT + B::COUNT;

    #[inline]
    fn offset(index: usize) -> usize {
        match index.checked_sub(A::COUNT) {
            None => offset_of!(Self, 0) + A::offset(index),
            Some(index) => offset_of!(Self, 1) + B::offset(index),
        }
    }

    #[inline(always)]
    unsafe fn end(this: *mut Self, first: DropFlag, oldest: usize) {
        // SAFETY: the flags of `B` follow those of `A`.
        unsafe {
            let _older = EndOnDrop { locals: &raw mut (*this).0, first, oldest };
            B::end(&raw mut (*this).1, first.offset(A::COUNT), oldest);
        }
    }
}

impl<A: Scope, B: Scope> Scope for And<A, B> {
    unsafe fn end(self) {
        struct Older<A: Scope>(Option<A>);

        impl<A: Scope> Drop for Older<A> {
            fn drop(&mut self) {
                // SAFETY: the caller's promise is the same.
                self.0.take().into_iter().for_each(|older| unsafe { older.end() });
            }
        }

        let _older = Older(Some(self.0));
        // SAFETY: the caller's promise is the same.
        unsafe { self.1.end() }
    }
}

/// The slots of two scopes that are never alive at once.
pub struct Or<Earlier, Later>(pub Earlier, pub Later);

/// What an [`Or`] points into.
#[repr(C)]
pub union Union<A, B> {
    earlier: ManuallyDrop<A>,
    later: ManuallyDrop<B>,
}

impl<A: Slots, B: Slots> Slots for Or<A, B> {
    type Locals = Union<A::Locals, B::Locals>;
}

impl<A: Locals, B: Locals> Locals for Union<A, B> {
    type Shallow = (A::Shallow, B::Shallow);

    const COUNT: usize = A::COUNT + B::COUNT;

    /// Both fields of a `repr(C)` union are at its start.
    #[inline]
    fn offset(index: usize) -> usize {
        index.checked_sub(A::COUNT).map_or_else(|| A::offset(index), B::offset)
    }

    #[inline(always)]
    unsafe fn end(this: *mut Self, first: DropFlag, oldest: usize) {
        // SAFETY: both sides start at `this`. At most one side has a flag set, so a panic skips nothing.
        unsafe {
            B::end(this.cast(), first.offset(A::COUNT), oldest);
            A::end(this.cast(), first, oldest);
        }
    }
}

/// Returns `value`. In `within(&frame.scope(oldest), value)` the guard is an older temporary than
/// those of `value`, so it ends its slots after they have dropped.
#[inline(always)]
pub fn within<Guard, T>(_scope: &Guard, value: T) -> T {
    value
}
