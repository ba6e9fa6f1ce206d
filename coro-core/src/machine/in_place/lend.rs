//! Gives a closure a place to capture through, so that rustc decides what it captures of a slot.
//!
//! ```text
//! |id| stats.seen.insert(*id)  →  { lend!(stats); |id| stats.0.0.seen.insert(*id) }
//! ```
//!
//! The closure then holds a `&mut` to `seen` and nothing else, as the one in the lowered twin does.

use crate::machine::{LateCopy, Slot};

/// A local, as `.0`.
#[repr(transparent)]
pub struct Own<T>(pub T);

/// `.0.0` is a local in its slot. The reference is the slot's raw pointer, read under another type. So
/// no reference to the whole local is ever made, which would invalidate the borrows of its other fields.
#[repr(C)]
pub struct Lend<'a, T>(pub &'a mut Own<T>, pub ());

/// A local that a macro may change, as `.0`.
#[repr(transparent)]
pub struct Exclusive<T>(pub T, pub ());

/// Gives the reference a second field, for an [`Anchor`] to borrow.
#[inline(always)]
pub fn exclusive<T>(local: &mut T) -> &mut Exclusive<T> {
    // SAFETY: `Exclusive` is transparent.
    unsafe { &mut *core::ptr::from_mut(local).cast() }
}

/// Keeps the binding that `lend!` makes borrowed, so that a closure cannot move it. A closure tries
/// that if it consumes the local. The error then prints the anchor's name,
/// `add_move_to_this_closure`, as advice.
pub struct Anchor<'a>(pub &'a ());

impl Drop for Anchor<'_> {
    #[inline(always)]
    fn drop(&mut self) {}
}

/// Makes `slot.0.0` the local, for the closure that follows.
#[doc(hidden)]
#[macro_export]
macro_rules! __lend {
    ($slot:ident) => {
        let mut $slot = $slot;
        let $slot = $crate::machine::Slot::lend(&mut $slot);
        let add_move_to_this_closure = $crate::machine::Anchor(&$slot.1);
    };
}

/// As [`lend!`](crate::machine::lend), for a closure that uses the local by value. Unless the local is `Copy`, it
/// moves into the binding, from where the closure can take it.
#[doc(hidden)]
#[macro_export]
macro_rules! __give {
    ($slot:ident) => {
        use $crate::machine::Gives as _;
        let mut $slot = $slot;
        let mut $slot = $crate::machine::Offered(&mut $slot, 0).lend_or_give();
        let add_move_to_this_closure = $crate::machine::Anchor(&$slot.1);
    };
}

impl<T> Slot<T> {
    /// # Safety
    ///
    /// The result is only used as a place, by a closure or a macro that the lowered twin has too.
    #[inline(always)]
    pub unsafe fn lend<'a>(&mut self) -> &'a mut Lend<'a, T> {
        // SAFETY: a `Lend` has the layout of the pointer. Captures reborrow what that points at, so
        // none of them outlives `self` by pointing into it.
        unsafe { &mut *(&raw mut self.ptr).cast() }
    }
}

/// The slot of a local that a closure uses by value, and the `Choice` of [`LateCopy`].
pub struct Offered<'slot, T, Choice>(pub &'slot mut Slot<T>, pub Choice);

/// `Copy`. Of a closure, rustc knows that only after method lookup has taken it for granted.
#[diagnostic::on_unimplemented(
    message = "cannot tell whether this closure moves the `{Self}` or copies it",
    label = "add `move` to this closure"
)]
pub trait CopiedByClosure<Choice> {}

#[diagnostic::do_not_recommend]
impl<T: LateCopy<Choice>, Choice> CopiedByClosure<Choice> for T {}

impl<T: CopiedByClosure<Choice>, Choice> Offered<'_, T, Choice> {
    /// A closure borrows a `Copy` local that it uses by value. Method lookup prefers this to [`Gives`].
    ///
    /// # Safety
    ///
    /// As for [`Slot::lend`].
    #[inline(always)]
    pub unsafe fn lend_or_give<'a>(self) -> &'a mut Lend<'a, T> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.0.lend() }
    }
}

/// For a local that is not `Copy`.
pub trait Gives<T> {
    /// # Safety
    ///
    /// The lowered twin moves the local here.
    unsafe fn lend_or_give(self) -> (Own<T>, ());
}

impl<T, Choice> Gives<T> for Offered<'_, T, Choice> {
    #[inline(always)]
    unsafe fn lend_or_give(self) -> (Own<T>, ()) {
        // SAFETY: the caller's promise is the same.
        (Own(unsafe { self.0.take() }), ())
    }
}
