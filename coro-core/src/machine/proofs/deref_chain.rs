//! Proves that reaching a place runs none of the user's code.
//!
//! In `guard.push(await_task!(..))` Rust calls `deref_mut` before the argument, and the machine can
//! only call it after. For the standard pointers nobody can tell. Any other `Deref` or `Index` is
//! refused. Each method here is inherent for some types, and falls back to [`NoPointer`] for the rest.

use core::marker::PhantomData;
use core::ops::Deref;

use crate::machine::{LateDeref, Yes, never};

/// Stands for a place of type `T`. `Choice` is that of [`LateDeref`].
pub struct DerefChain<T: ?Sized, Choice = i32>(PhantomData<Choice>, PhantomData<T>);

impl<T: ?Sized, Choice> DerefChain<T, Choice> {
    /// Reads the type off a place, in code that never runs.
    pub fn to(_place: &T, _choice: Choice) -> Self {
        never()
    }

    /// As [`DerefChain::to`], for a place that may be in a packed struct.
    pub fn at(_place: *const T, _choice: Choice) -> Self {
        never()
    }

    /// The place is about to be indexed.
    pub fn indexed(self)
    where
        T: StandardIndex,
    {
    }
}

impl<T: StandardPointer + ?Sized, Choice> DerefChain<T, Choice> {
    /// Looks through one standard pointer.
    pub fn follow(self) -> DerefChain<T::Target, Choice> {
        never()
    }
}

impl<T: LateDeref<Choice> + ?Sized, Choice> DerefChain<T, Choice> {
    /// What is left has a `Deref` that we do not know.
    pub fn end(self) -> CustomDeref {
        CustomDeref
    }

    /// The place itself. See [`is_own_method!`](crate::machine::is_own_method).
    pub fn custom_or<'a, Plain>(self) -> &'a mut T {
        never()
    }
}

/// The methods of a [`DerefChain`] that is not at a pointer.
pub trait NoPointer: Sized {
    /// There is nothing to look through.
    fn follow(self) -> Self {
        self
    }

    /// No user code runs.
    fn end(self) {}

    /// A stand-in, since the place has no `Deref` to go through.
    fn custom_or<'a, Plain>(self) -> &'a mut Plain {
        never()
    }
}

impl<T: ?Sized, Choice> NoPointer for DerefChain<T, Choice> {}

/// A chain that may run the user's code.
pub struct CustomDeref;

/// What a [`DerefChain`] must end in.
#[diagnostic::on_unimplemented(
    message = "this goes through a custom `Deref`, which would run after the operands that follow",
    label = "a suspension is within reach of this place",
    note = "dereference it first, with `let target = &*place;` or `&mut *place`"
)]
pub trait RunsNoUserCode {}

#[diagnostic::do_not_recommend]
impl RunsNoUserCode for () {}

/// Rejects a chain that may run the user's code.
pub fn reached_freely(_end: impl RunsNoUserCode) {}

/// Rejects a method that lies behind a custom `Deref`, and lets one of the type itself pass. Method lookup
/// tries `&mut self` last before it dereferences, so it finds `ThroughDeref` only if the type has no such method.
#[doc(hidden)]
#[macro_export]
macro_rules! __is_own_method {
    ($chain:ident, $place:tt.$method:ident($($hole:tt),*)) => {{
        struct Plain;
        let $chain = $chain.custom_or::<Plain>();
        impl Plain {
            fn $method(self, $($hole: ()),*) {}
        }
        trait ThroughDeref {
            fn $method(&mut self, $($hole: ()),*) where Self: $crate::machine::RunsNoUserCode {}
        }
        impl<T: ?::core::marker::Sized> ThroughDeref for T {}
        $crate::machine::never();
        _ = $place.$method($($crate::machine::any::<$hole>()),*);
    }};
}

/// Rejects two uses of a custom `Deref`, by making inference fail with this trait's name as advice:
///
/// - A `&mut` lies behind it. The machine would read that through `deref`, where Rust reborrows it
///   through `deref_mut`.
/// - A field behind it is assigned in a stack copy, on which no code of the user's may run. The
///   field's type is then [`Yes`].
pub trait DereferenceThisWithLetFirst<Which> {}

impl<T> DereferenceThisWithLetFirst<()> for T {}
impl<T: ?Sized> DereferenceThisWithLetFirst<u8> for (&mut T, CustomDeref) {}
impl DereferenceThisWithLetFirst<u8> for (Yes, CustomDeref) {}

/// Proves [`DereferenceThisWithLetFirst`] of a part, and of one step on the way to it.
pub fn reached_alike<T, End, Which>(_part: *const T, _end: End)
where
    (T, End): DereferenceThisWithLetFirst<Which>,
{
}

/// A `Deref` that only finds an address.
pub trait StandardPointer: Deref {}

impl<T: ?Sized> StandardPointer for &T {}
impl<T: ?Sized> StandardPointer for &mut T {}
impl<T: ?Sized> StandardPointer for core::cell::Ref<'_, T> {}
impl<T: ?Sized> StandardPointer for core::cell::RefMut<'_, T> {}
impl<T: ?Sized> StandardPointer for core::mem::ManuallyDrop<T> {}
impl<P: StandardPointer> StandardPointer for core::pin::Pin<P> {}

/// An `Index` that only checks bounds.
#[diagnostic::on_unimplemented(
    message = "indexing `{Self}` would run after the operands that follow",
    label = "a suspension is within reach of this place",
    note = "index it first, with `let element = &place[index];` or `&mut place[index]`"
)]
pub trait StandardIndex {}

impl<T> StandardIndex for [T] {}
impl<T, const N: usize> StandardIndex for [T; N] {}
impl StandardIndex for str {}

#[cfg(feature = "alloc")]
mod with_alloc {
    use super::{StandardIndex, StandardPointer};

    impl<T: ?Sized> StandardPointer for alloc::boxed::Box<T> {}
    impl<T: ?Sized> StandardPointer for alloc::rc::Rc<T> {}
    #[cfg(target_has_atomic = "ptr")]
    impl<T: ?Sized> StandardPointer for alloc::sync::Arc<T> {}
    impl<T> StandardPointer for alloc::vec::Vec<T> {}
    impl StandardPointer for alloc::string::String {}
    impl StandardPointer for alloc::borrow::Cow<'_, str> {}
    impl<T: Clone> StandardPointer for alloc::borrow::Cow<'_, [T]> {}
    impl<T> StandardIndex for alloc::collections::VecDeque<T> {}
}

#[cfg(feature = "std")]
mod with_std {
    use super::StandardPointer;

    impl<T: ?Sized> StandardPointer for std::sync::MutexGuard<'_, T> {}
    impl<T: ?Sized> StandardPointer for std::sync::RwLockReadGuard<'_, T> {}
    impl<T: ?Sized> StandardPointer for std::sync::RwLockWriteGuard<'_, T> {}
    impl StandardPointer for std::path::PathBuf {}
    impl StandardPointer for std::ffi::OsString {}
}
