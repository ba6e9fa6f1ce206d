//! Bounds from which rustc learns no type.
//!
//! If only `Wrap<u8>` is `Copy`, asking whether `Wrap(7)` is `Copy` makes the `7` a `u8`. Native async asks no such
//! thing. If only the step asked, it could get other types than the twin. rustc learns nothing while two impls fit, so
//! each trait here has two. `Choice` is the type of an integer literal, which falls back to `i32` with all other numbers.

use core::ops::Deref;

/// `Copy`.
pub trait LateCopy<Choice> {}

impl<T: Copy> LateCopy<i32> for T {}
impl<T: Copy> LateCopy<u8> for T {}

/// `Deref`.
pub trait LateDeref<Choice> {}

impl<T: Deref + ?Sized> LateDeref<i32> for T {}
impl<T: Deref + ?Sized> LateDeref<u8> for T {}
