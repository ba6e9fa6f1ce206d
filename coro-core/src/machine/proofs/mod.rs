//! Calls that do nothing when they run, and turn a wrong guess of the macro into a compile error.
//!
//! The macro takes `&LIMIT` for a borrow of a constant, which needs no slot. If that is wrong, the
//! borrow is not `'static`:
//!
//! ```text
//! send(&LIMIT)  →  send(promoted(&LIMIT))
//! ```
//!
//! | File | Proves |
//! | --- | --- |
//! | This one | What an expression does: that it is promoted, consumes its receiver, or leaves nothing to drop |
//! | `names.rs` | What a name means |
//! | `types.rs` | That a type is a standard one |
//! | `deref_chain.rs` | That reaching a place runs no code of the user's |
//! | `late_bounds.rs` | That a type has a trait, without helping rustc to infer that type |
//! | `question.rs` | Nothing: it asks, for `advice.rs`, whether something can move out of a place |
//! | `twin.rs` | In the lowered twin, that each use of a slot is safe |
//! | `advice.rs` | Nothing new: it fails where the step would, with better words |

pub(super) mod advice;
pub(super) mod deref_chain;
pub(super) mod late_bounds;
pub(super) mod names;
pub(super) mod question;
pub(super) mod twin;
pub(super) mod types;

use core::marker::PhantomData;
use core::ops::Deref;

/// Starts code that is only there to be type-checked.
#[cold]
pub fn never() -> ! {
    unreachable!("code that is only there to be type-checked has run")
}

/// Proves that a macro never returns.
#[inline(always)]
pub fn diverges(_value: core::convert::Infallible) {}

/// Stands for a value, in code that never runs.
pub fn any<T>() -> T {
    never()
}

/// Lets rustc infer the types of some slots from how they will be used.
#[inline(always)]
pub fn infer_from<T>(_later_use: impl FnOnce() -> T) -> PhantomData<fn() -> T> {
    PhantomData
}

/// Gives `value` the type that [`infer_from`] has found for it.
#[inline(always)]
pub fn same_type<T>(_inferred: PhantomData<fn() -> T>, value: T) -> T {
    value
}

/// `yield_now!` in a twin.
pub fn yielded() -> core::future::Pending<()> {
    core::future::pending()
}

/// Makes its operand a temporary value: a local is moved and not matched in place, and a borrow is
/// neither promoted nor extended.
#[inline(always)]
pub fn temporary<T>(value: T) -> T {
    value
}

/// Proves that a name is a constructor, since `_matches` has it in a pattern.
#[inline(always)]
pub fn constructed<T>(value: T, _matches: impl FnOnce(T) -> bool) -> T {
    value
}

/// Proves that a borrowed constant is promoted, or is a static.
#[inline(always)]
pub fn promoted<T: ?Sized>(constant: &'static T) -> &'static T {
    constant
}

/// Proves that an operand leaves a place alone, so that the place may be read after it.
#[inline(always)]
pub fn unchanged<P: ?Sized, T>(_place: Unchanged<'_, P>, operand: T) -> T {
    operand
}

/// A borrow that does not count for `Send`.
pub struct Unchanged<'a, P: ?Sized>(PhantomData<fn() -> &'a P>);

/// Borrows a place for [`unchanged`].
#[inline(always)]
pub fn hold<P: ?Sized>(_place: &P) -> Unchanged<'_, P> {
    Unchanged(PhantomData)
}

/// A local that has no `DerefMut`. The error for a change to it prints this name as advice.
#[repr(transparent)]
pub struct SplitThisStatementWithLet<T>(T);

impl<T> Deref for SplitThisStatementWithLet<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// `**read_only(&x)` is `*&x`. It proves that a call leaves `x` alone.
#[inline(always)]
pub fn read_only<T>(local: &T) -> &SplitThisStatementWithLet<T> {
    // SAFETY: the wrapper is transparent.
    unsafe { &*core::ptr::from_ref(local).cast() }
}

/// A receiver that can be moved but not borrowed, since it may be misaligned.
#[repr(Rust, packed)]
pub struct Consumed<T> {
    /// The receiver.
    pub receiver: T,
}

/// Rejects `Box` receivers, whose contents can be borrowed even in a packed struct: two impls
/// match, so inference fails, and the error prints this trait's name as advice.
pub trait BindThisBoxWithLetAndCallTheMethodAsAFunction<Which> {}

impl<T> BindThisBoxWithLetAndCallTheMethodAsAFunction<()> for T {}
#[cfg(feature = "alloc")]
impl<T: ?Sized> BindThisBoxWithLetAndCallTheMethodAsAFunction<u8> for alloc::boxed::Box<T> {}

/// Tells an `Option` or a `Result` from other receivers. `Choice` is as in
/// [`Part`](crate::machine::Part).
pub trait Receiver<Choice> {
    /// It is an `Option` or a `Result`, and the method is one of theirs.
    const IS_UNWRAPPED: bool = true;
}

impl<T> Receiver<i32> for Option<T> {}
impl<T, E> Receiver<i32> for Result<T, E> {}
impl<T> Receiver<u8> for T {
    const IS_UNWRAPPED: bool = false;
}

/// Proves that the method called next consumes its receiver: rustc refuses to borrow the field of a
/// packed struct. A type that needs no alignment could still be borrowed there, so it must have no
/// destructor.
#[inline(always)]
pub fn consumed<T, Choice, Which>(receiver: T, _choice: Choice) -> Consumed<T>
where
    T: Receiver<Choice> + BindThisBoxWithLetAndCallTheMethodAsAFunction<Which>,
{
    const { assert!(T::IS_UNWRAPPED || cannot_be_borrowed_unseen::<T>(), "{}", MAY_BORROW) };
    Consumed { receiver }
}

const MAY_BORROW: &str =
    "cannot tell whether this method consumes its receiver; write it as `Type::method(x)`";

const fn cannot_be_borrowed_unseen<T>() -> bool {
    align_of::<T>() > 1 || !core::mem::needs_drop::<T>()
}

/// A receiver of `map` or its like that is no `Box`, or else is an `Iterator`. `Choice` is as in
/// [`Part`](crate::machine::Part).
#[diagnostic::on_unimplemented(
    message = "cannot tell whether this method consumes the `{Self}`; write it as `Type::method(x)`"
)]
pub trait Adapted<Choice> {}

#[diagnostic::do_not_recommend]
impl<T> Adapted<u16> for T {}

#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<T: ?Sized> Adapted<u8> for alloc::boxed::Box<T> {}

#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<T: Iterator + ?Sized> Adapted<i32> for alloc::boxed::Box<T> {}

/// As [`consumed`], for a method with the name of one of `Iterator`'s that take `self`.
#[inline(always)]
pub fn adapted<T: Adapted<Choice>, Choice>(receiver: T, _choice: Choice) -> Consumed<T> {
    const { assert!(cannot_be_borrowed_unseen::<T>(), "{}", MAY_BORROW) };
    Consumed { receiver }
}

/// Proves that it does not matter whether a constant is made before a suspension or after it.
///
/// ```compile_fail,E0080
/// # use coro_core::{async_fn, await_task, block_on};
/// const EMPTY: String = String::new();
///
/// #[async_fn]
/// fn clear(text: &mut String) {
///     *await_task!(std::future::ready(text)) = EMPTY;
/// }
/// block_on(clear(&mut String::new()));
/// ```
#[inline(always)]
pub fn assigned_constant<T>(value: T) -> T {
    const {
        assert!(
            !core::mem::needs_drop::<T>(),
            "cannot tell whether this value is made before its place suspends; bind either with `let`"
        );
    }
    value
}

/// Rejects a type that implements `Drop`: two impls match, so inference fails, and the error prints
/// this trait's name as advice.
pub trait ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference<Which> {}

impl<T> ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference<()> for T {}
#[expect(drop_bounds, reason = "the question is whether `T` itself has a destructor")]
impl<T: Drop> ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference<u8> for T {}

/// Proves that nothing of a value is left to drop once a pattern has bound all its fields.
#[inline(always)]
pub fn destructured<T, Which>(value: T) -> T
where
    T: ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference<Which>,
{
    value
}

/// As [`destructured`], for a part of a pattern.
#[inline(always)]
pub fn no_destructor<T, Which>(_part: &T)
where
    T: ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference<Which>,
{
}
