//! Calls that do nothing when they run. They turn a wrong guess of the macro into a compile error,
//! or stand in the never-run copy of a function.

use core::marker::PhantomData;
use core::ops::Deref;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::{Resumable, ResumePoint};

/// Starts code that is only there to be type-checked.
#[cold]
pub fn never() -> ! {
    unreachable!("code that is only there to be type-checked has run")
}

/// Gives rustc the function as it was written, and ties its result to that of the machine.
pub fn check_borrows<F: Future>(_copy: impl FnOnce() -> F::Output) -> F {
    never()
}

/// Ambiguous for a `Poll`.
pub trait AFunctionThatReturnsPollCannotCallMacrosLikeReadySoWriteTheMatch<Which> {}

impl<T> AFunctionThatReturnsPollCannotCallMacrosLikeReadySoWriteTheMatch<()> for T {}
impl<T> AFunctionThatReturnsPollCannotCallMacrosLikeReadySoWriteTheMatch<u8> for Poll<T> {}

/// A macro may hide `return Poll::Pending`, which must not fit both the function and its machine.
pub fn check_not_poll<F: FnOnce() -> T, T, Which>(copy: F) -> F
where
    T: AFunctionThatReturnsPollCannotCallMacrosLikeReadySoWriteTheMatch<Which>,
{
    copy
}

/// `await_task!` in the never-run copy.
pub fn awaited<F: IntoFuture>(_: F) -> F::Output {
    never()
}

/// A stray `.await` in a function that was refused.
#[doc(hidden)]
pub trait Awaited: IntoFuture + Sized {
    fn awaited(self) -> Self::Output {
        never()
    }
}

impl<F: IntoFuture> Awaited for F {}

/// The future of a function that was refused. It has every trait that its callers may expect.
#[doc(hidden)]
pub struct Refused<T>(pub PhantomData<fn() -> T>);

impl<T> Future for Refused<T> {
    type Output = T;

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<T> {
        never()
    }
}

impl<T> Resumable for Refused<T> {
    fn resume_point(&self) -> ResumePoint {
        never()
    }
}

impl<T> Clone for Refused<T> {
    fn clone(&self) -> Self {
        never()
    }
}

/// `yield_now!` in the never-run copy.
pub fn yielded() {}

/// Stops the build unless `module` is the root of its crate, where `main` is the program's own.
pub const fn check_main(module: &str) {
    let mut rest = module.as_bytes();
    while let [first, later @ ..] = rest {
        assert!(
            *first != b':',
            "write `#[async_fn(future)]` on a `main` that is not the program's"
        );
        rest = later;
    }
}

/// Stops rustc from making a constant of a temporary that the machine keeps in a slot.
pub fn temporary<T>(value: T) -> T {
    value
}

/// Proves that an argument leaves the receiver alone, so that the receiver may be read after it.
pub fn unchanged<R: ?Sized, T>(_receiver: &R, argument: T) -> T {
    argument
}

/// A receiver that can be moved but not borrowed, since it may be misaligned.
#[repr(Rust, packed)]
pub struct ByValue<T> {
    /// The receiver.
    pub receiver: T,
}

/// Ambiguous for a `Box`, whose contents can be borrowed wherever the box lies.
pub trait BindThisBoxWithLetAndCallTheMethodAsAFunction<Which> {}

impl<T> BindThisBoxWithLetAndCallTheMethodAsAFunction<()> for T {}
#[cfg(feature = "alloc")]
impl<T: ?Sized> BindThisBoxWithLetAndCallTheMethodAsAFunction<u8> for alloc::boxed::Box<T> {}

/// Proves that the method called next consumes its receiver.
#[inline(always)]
pub fn by_value<T, Which>(receiver: T) -> ByValue<T>
where
    T: BindThisBoxWithLetAndCallTheMethodAsAFunction<Which>,
{
    const {
        assert!(
            align_of::<T>() > 1 || !core::mem::needs_drop::<T>(),
            "cannot tell whether this method consumes its receiver; write it as `Type::method(x)`"
        );
    }
    ByValue { receiver }
}

/// Proves that a boxed call has the type of the function that makes it.
pub struct OwnType<F>(PhantomData<fn(F) -> F>);

impl<F> OwnType<F> {
    /// Leaves `F` to inference.
    pub const UNKNOWN: Self = Self(PhantomData);

    /// Requires a pointer to an `F`, in unreachable code so that lifetimes may differ.
    pub fn is(&self, _: super::Never, _: &impl Deref<Target = F>) {}

    /// Returned from the function, to make `F` its type.
    pub fn value(&self) -> F {
        never()
    }
}

/// Ambiguous for a type that implements `Drop`.
pub trait ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference<Which> {}

impl<T> ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference<()> for T {}
#[expect(drop_bounds, reason = "the question is whether `T` itself has a destructor")]
impl<T: Drop> ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference<u8> for T {}

/// Proves that nothing of a value is left to drop once a pattern has bound all its fields.
#[inline(always)]
pub fn no_destructor<T, Which>(_value: T)
where
    T: ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference<Which>,
{
}

/// A binding that takes nothing away from the value that its pattern matched.
#[diagnostic::on_unimplemented(
    message = "this moves a `{Self}` out of a value whose other parts are alive at a suspension",
    label = "a state cannot hold half a value",
    note = "give every other field a name, such as `_rest`, in place of `..`, `_` and `ref`"
)]
pub trait LeavesTheValueWhole<Which> {}

#[diagnostic::do_not_recommend]
impl<T: Copy> LeavesTheValueWhole<()> for T {}
#[diagnostic::do_not_recommend]
impl<T: ?Sized> LeavesTheValueWhole<u8> for &mut T {}

/// Proves that a binding was copied or borrowed.
#[inline(always)]
pub fn not_moved<T: LeavesTheValueWhole<Which>, Which>(_binding: &T) {}

/// A field of a temporary.
#[diagnostic::on_unimplemented(
    message = "this moves a `{Self}` out of a temporary whose other parts are alive at a suspension",
    label = "a state cannot hold half a value",
    note = "bind it with `let` first"
)]
pub trait LeavesTheTemporaryWhole {}

#[diagnostic::do_not_recommend]
impl<T: Copy> LeavesTheTemporaryWhole for T {}

/// Proves that a field of a temporary is copied.
#[inline(always)]
pub fn copied<T: LeavesTheTemporaryWhole>(field: T) -> T {
    field
}

/// Type-checks `_check` on the type of `value`, and passes the value on.
#[inline(always)]
pub fn check_value<T>(value: T, _check: impl FnOnce(T)) -> T {
    value
}

/// Type-checks `_check` on the type of a place.
#[inline(always)]
pub fn check_place<T>(_: *const T, _check: impl FnOnce(T)) -> bool {
    true
}
