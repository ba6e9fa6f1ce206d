//! What the lowered twin calls. The twin never runs, so only these signatures matter: each makes the
//! borrow checker see what the machine does at the same place.

use core::marker::PhantomData;
use core::pin::Pin;

use crate::machine::{Alias, No, Own, Pointer, never};

impl<T> Own<T> {
    /// `Own(x).take()` moves `x` wherever it stands. A bare `x` might be a place, or be reborrowed.
    pub fn take(self) -> T {
        self.0
    }
}

impl<'a, T> Own<&'a mut Option<T>> {
    /// The twin of [`Slot::put_ref`](crate::machine::Slot::put_ref).
    pub fn put_ref(self, value: T) -> &'a T {
        self.0.insert(value)
    }
}

/// As `Own(value)`. Since the type is known beforehand, a `&mut` is reborrowed and not moved.
pub fn own<T>(_type: *const T, value: T) -> Own<T> {
    Own(value)
}

/// Evaluates two things in one temporary scope, and gives the second.
pub fn after<T>((): (), value: T) -> T {
    value
}

/// The twin of [`Slot::start`](crate::machine::Slot::start). It has the same bound, so an error has the same words.
pub fn into_future<F>(operand: impl IntoFuture<IntoFuture = F>) -> F {
    operand.into_future()
}

/// The twin of [`Slot::iterate`](crate::machine::Slot::iterate).
pub fn into_iter<I>(iterable: impl IntoIterator<IntoIter = I>) -> I {
    iterable.into_iter()
}

/// The twin of [`Slot::next`](crate::machine::Slot::next).
pub fn next<T>(iterator: &mut impl Iterator<Item = T>) -> Option<T> {
    iterator.next()
}

/// The twin of `pin!` on a temporary that has a slot.
pub fn pinned<T>(_temporary: &mut T) -> Pin<&mut T> {
    never()
}

/// Makes a closure `FnOnce` where no bound reaches it, so that it may return a borrow of what it captures.
pub fn fn_once<T, F: FnOnce() -> T>(closure: F) -> F {
    closure
}

/// The twin of [`Method`](crate::machine::Method): a call that holds its receiver, and waits for its arguments.
pub struct Once<F>(F);

/// Makes a [`Once`].
pub fn once<Args, R, F: FnOnce(Args) -> R>(call: F) -> Once<F> {
    Once(call)
}

impl<F> Once<F> {
    /// Makes the call.
    pub fn call<Args, R>(self, args: Args) -> R
    where
        F: FnOnce(Args) -> R,
    {
        self.0(args)
    }
}

impl<'a, T> Alias<'a, T> {
    /// An alias that points into the scrutinee.
    pub fn borrowing<S: ?Sized>(_scrutinee: &'a S) -> Self {
        never()
    }

    /// An alias that holds a reference which the pattern made.
    pub fn holding(_binding: &T) -> Self {
        never()
    }
}

/// A local of which a `move` closure names only fields. The closure takes all of a [`Pointer`], and just
/// those fields of any other type.
pub struct Capture<T>(PhantomData<fn() -> T>);

/// Makes a [`Capture`].
pub fn capture<T>(_type: *const T) -> Capture<T> {
    Capture(PhantomData)
}

/// The branch that starts with this applies.
pub struct Applies;

/// The branch that starts with this does not apply. It has no values, so the borrow checker skips the rest.
pub struct Skipped(pub No);

impl Applies {
    /// The value of the branch.
    pub fn then<T>(self, value: T) -> T {
        value
    }
}

impl Skipped {
    /// Takes the type of the other branch.
    pub fn then<T, Other>(self, _value: T) -> Other {
        match self.0 {}
    }
}

/// Method lookup prefers these to the methods of [`OwnsFields`].
impl<T: Pointer> Capture<T> {
    /// Starts the branch that takes the pointer.
    pub fn if_pointer(self) -> Applies {
        Applies
    }

    /// Starts the branch that takes the fields.
    pub fn if_owner(self) -> Skipped {
        never()
    }
}

/// The [`Capture`] of a type that is no pointer.
pub trait OwnsFields: Sized {
    /// Starts the branch that takes the pointer.
    fn if_pointer(self) -> Skipped {
        never()
    }

    /// Starts the branch that takes the fields.
    fn if_owner(self) -> Applies {
        Applies
    }
}

impl<T> OwnsFields for Capture<T> {}
