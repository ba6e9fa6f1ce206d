//! `?`, `+=` and `assert_eq!`, taken apart so that a suspension can stand inside them.

use core::convert::Infallible;
use core::fmt;
use core::marker::PhantomData;
use core::ops::ControlFlow;
use core::task::Poll;

pub use core::ops::ControlFlow::{Break, Continue};

/// The operand of `?`. This is `core::ops::Try`, which is not stable.
#[diagnostic::on_unimplemented(
    message = "the `?` operator can only be applied to values that implement `Try`",
    label = "the `?` operator cannot be applied to type `{Self}`"
)]
pub trait Try {
    /// The value of the `?` expression.
    type Output;
    /// What is returned early.
    type Residual;
    /// Decides between the two.
    fn branch(self) -> ControlFlow<Self::Residual, Self::Output>;
}

/// The return type of a function that uses `?`.
#[diagnostic::on_unimplemented(
    message = "this `?` cannot return from a function that returns `{Self}`",
    label = "it would return `{Residual}`"
)]
pub trait FromResidual<Residual> {
    /// Makes the early result.
    #[track_caller]
    fn from_residual(residual: Residual) -> Self;
}

impl<T> Try for Option<T> {
    type Output = T;
    type Residual = Option<Infallible>;

    #[inline(always)]
    fn branch(self) -> ControlFlow<Self::Residual, T> {
        self.map_or(Break(None), Continue)
    }
}

impl<T, E> Try for Result<T, E> {
    type Output = T;
    type Residual = Result<Infallible, E>;

    #[inline(always)]
    fn branch(self) -> ControlFlow<Self::Residual, T> {
        self.map_or_else(|error| Break(Err(error)), Continue)
    }
}

impl<B, C> Try for ControlFlow<B, C> {
    type Output = C;
    type Residual = ControlFlow<B, Infallible>;

    #[inline(always)]
    fn branch(self) -> ControlFlow<Self::Residual, C> {
        self.map_break(Break)
    }
}

impl<T, E> Try for Poll<Result<T, E>> {
    type Output = Poll<T>;
    type Residual = Result<Infallible, E>;

    #[inline(always)]
    fn branch(self) -> ControlFlow<Self::Residual, Poll<T>> {
        match self {
            Poll::Ready(result) => Try::branch(result.map(Poll::Ready)),
            Poll::Pending => Continue(Poll::Pending),
        }
    }
}

impl<T> FromResidual<Option<Infallible>> for Option<T> {
    #[inline(always)]
    fn from_residual(_: Option<Infallible>) -> Self {
        None
    }
}

impl<T, E, F: From<E>> FromResidual<Result<Infallible, E>> for Result<T, F> {
    #[inline(always)]
    fn from_residual(Err(error): Result<Infallible, E>) -> Self {
        Err(F::from(error))
    }
}

impl<B, C> FromResidual<ControlFlow<B, Infallible>> for ControlFlow<B, C> {
    #[inline(always)]
    fn from_residual(Break(value): ControlFlow<B, Infallible>) -> Self {
        Break(value)
    }
}

impl<T, E, F: From<E>> FromResidual<Result<Infallible, E>> for Poll<Result<T, F>> {
    #[inline(always)]
    fn from_residual(Err(error): Result<Infallible, E>) -> Self {
        Poll::Ready(Err(F::from(error)))
    }
}

/// The result of an `ensure!` that did not return. Nothing that a macro could return has this type.
pub struct Passed(pub ());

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
    pub fn of(_place: Option<&L>) -> Self {
        Self(PhantomData)
    }
}

/// Where these apply, method lookup prefers them to those of [`Overloaded`].
impl<L: Scalar> Order<L> {
    /// A built-in `+=` evaluates its value first.
    #[inline(always)]
    pub fn place_first(self) -> bool {
        false
    }

    /// The place comes last anyway, so it may run any code.
    pub fn allows<End>(self, _route: End) {}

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
    fn place_first(self) -> bool {
        true
    }

    /// The machine reaches the place later than Rust would.
    fn allows(self, _route: impl super::RunsNoUserCode) {}

    /// Any value will do.
    #[inline(always)]
    fn value<R>(self, value: R) -> R {
        value
    }
}

impl<L: ?Sized> Overloaded for Order<L> {}

/// The right side of a `+=` whose left side the machine can evaluate only afterwards.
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
    note = "await the value first, with `let value = await_task!(..);`"
)]
pub trait Scalar {}

macro_rules! scalars {
    ($($scalar:ty)*) => { $(impl Scalar for $scalar {})* };
}
scalars!(bool f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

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
