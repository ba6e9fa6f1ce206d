//! `+=`, `<` and `assert_eq!`, taken apart so that a suspension can stand inside them.

use core::fmt;
use core::marker::PhantomData;

use super::{No, never};

/// The order in which `+=` evaluates its sides, when the left is an `L`.
pub struct Order<L: ?Sized>(PhantomData<fn() -> *const L>);

impl<L: ?Sized> Clone for Order<L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<L: ?Sized> Copy for Order<L> {}

impl<L: ?Sized> Order<L> {
    /// Reads the type off a place that is never evaluated.
    #[inline(always)]
    pub fn of(_place: impl FnOnce() -> *const L) -> Self {
        Self(PhantomData)
    }
}

/// Where these apply, method lookup prefers them to those of [`Overloaded`].
impl<L: Scalar> Order<L> {
    /// A built-in `+=` evaluates its value first.
    #[inline(always)]
    pub fn is_place_first(self) -> bool {
        false
    }

    /// Starts the code that borrows the place first. It has no values, so the borrow checker skips that.
    pub fn place_first(self) -> No {
        never()
    }

    /// Starts the code that borrows the place second.
    #[inline(always)]
    pub fn place_second(self) {}

    /// It is built in only if the value is a scalar too.
    #[inline(always)]
    pub fn value<R: Scalar>(self, value: R) -> R {
        value
    }
}

/// The [`Order`] of every other type.
pub trait Overloaded: Sized {
    /// An overloaded `+=` is a method call on its left side.
    #[inline(always)]
    #[expect(clippy::wrong_self_convention, reason = "it has to compete with the inherent method")]
    fn is_place_first(self) -> bool {
        true
    }

    /// Starts the code that borrows the place first.
    #[inline(always)]
    fn place_first(self) {}

    /// Starts the code that borrows the place second, which the borrow checker skips.
    fn place_second(self) -> No {
        never()
    }

    /// Any value will do.
    #[inline(always)]
    fn value<R>(self, value: R) -> R {
        value
    }
}

impl<L: ?Sized> Overloaded for Order<L> {}

/// The right side of a `+=` whose left side suspends, and so has to come second.
#[inline(always)]
pub fn scalar<T: Scalar>(value: T) -> T {
    value
}

/// The left side.
#[inline(always)]
pub fn scalar_place<T: Scalar>(place: &mut T) -> &mut T {
    place
}

/// A type whose operators are built in. Between two of them `+=` evaluates its right side first.
#[diagnostic::on_unimplemented(
    message = "an overloaded compound assignment to this place cannot hold a suspension",
    note = "borrow the place first, with `let place = &mut ..;`, and assign to `*place`"
)]
pub trait Scalar {}

macro_rules! scalars {
    ($($scalar:ty)*) => { $(impl Scalar for $scalar {})* };
}
scalars!(bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// The left side of a comparison whose right side suspends.
pub struct LeftSide<'a, T: ?Sized>(pub &'a T);

/// A [`LeftSide`] that has been read.
#[derive(Clone, Debug)]
pub struct Copied<T>(T);

impl<T> core::ops::Deref for Copied<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Scalar + Copy> LeftSide<'_, T> {
    /// A built-in comparison has copied its left side. Method lookup prefers this to [`BorrowsSide`].
    #[inline(always)]
    pub fn copied_or_borrowed(self) -> Copied<T> {
        Copied(*self.0)
    }
}

/// The [`LeftSide`] of every other type.
pub trait BorrowsSide<Borrowed> {
    /// An overloaded comparison is a method call on a borrow.
    fn copied_or_borrowed(self) -> Borrowed;
}

impl<'a, T: ?Sized> BorrowsSide<&'a T> for LeftSide<'a, T> {
    #[inline(always)]
    fn copied_or_borrowed(self) -> &'a T {
        self.0
    }
}

/// An operand of an assertion that has already failed, whose message suspended.
pub struct Compared<'a, T: ?Sized> {
    /// What the assertion prints.
    pub value: &'a T,
    /// The result of the comparison, which must not run twice.
    pub equal: bool,
}

impl<T: ?Sized, U: ?Sized> PartialEq<Compared<'_, U>> for Compared<'_, T> {
    fn eq(&self, _: &Compared<'_, U>) -> bool {
        self.equal
    }
}

impl<T: fmt::Debug + ?Sized> fmt::Debug for Compared<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(formatter)
    }
}
