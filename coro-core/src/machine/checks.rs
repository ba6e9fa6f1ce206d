//! Calls that do nothing when they run. They turn a wrong guess of the macro into a compile error,
//! or stand in the twins of a function.

use core::marker::PhantomData;

/// Starts code that is only there to be type-checked.
#[cold]
pub fn never() -> ! {
    unreachable!("code that is only there to be type-checked has run")
}

/// Stands for a value, in code that never runs.
pub fn any<T>() -> T {
    never()
}

/// Lets rustc infer the types of some slots from how they will be used.
#[inline(always)]
pub fn infer_from<T>(_later_use: impl FnOnce() -> T) -> PhantomData<fn() -> T> {
    PhantomData
}

/// That later use, with the same type.
#[inline(always)]
pub fn same_type<T>(_inferred: PhantomData<fn() -> T>, value: T) -> T {
    value
}

/// What the macro takes some names to mean, each in a module of its own. Beside a glob import of
/// that, the name is ambiguous if the user's scope has another meaning for it.
#[allow(missing_docs, non_snake_case)]
pub mod standard {
    macro_rules! meanings {
        ($($(#[$condition:meta])? $($path:ident)::+ => $($name:ident)*;)*) => {$(
            meanings!(@each [$($condition)?] [$($path)::+] $($name)*);
        )*};
        (@each $condition:tt $path:tt $($name:ident)*) => { $(meanings!(@one $condition $path $name);)* };
        (@one [$($condition:meta)?] [$($path:tt)*] $name:ident) => {
            pub mod $name {
                $(#[$condition])?
                pub use $($path)*::$name;
            }
        };
    }

    meanings! {
        core => assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne format_args;
        core => cfg concat env file include_bytes include_str line module_path option_env stringify;
        core::mem => offset_of;
        core => matches todo unimplemented unreachable write writeln;
        core::option::Option => None Some;
        core::pin => pin;
        core::ptr => addr_of addr_of_mut;
        core::result::Result => Err Ok;
        #[cfg(feature = "alloc")] alloc => format vec;
        #[cfg(feature = "std")] std => dbg eprint eprintln print println;
    }
}

/// The type of a local, in the proof that a `use` does not hide it. The error prints this name as advice.
pub struct RenameThisLocalSinceAUseHidesIt;

/// What our own `join!`, `try_join!` and `select!` give when they are asked who they are.
pub struct Ours;

/// `yield_now!` in a twin.
pub fn yielded() -> core::future::Pending<()> {
    core::future::pending()
}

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

/// In a twin, stops rustc from promoting or extending a temporary that the machine does not.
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

/// A receiver that can be moved but not borrowed, since it may be misaligned.
#[repr(Rust, packed)]
pub struct Consumed<T> {
    /// The receiver.
    pub receiver: T,
}

/// Ambiguous for a `Box`, whose contents can be borrowed wherever the box lies.
pub trait BindThisBoxWithLetAndCallTheMethodAsAFunction<Which> {}

impl<T> BindThisBoxWithLetAndCallTheMethodAsAFunction<()> for T {}
#[cfg(feature = "alloc")]
impl<T: ?Sized> BindThisBoxWithLetAndCallTheMethodAsAFunction<u8> for alloc::boxed::Box<T> {}

/// `Choice` is as in [`Part`](super::Part).
pub trait Receiver<Choice> {
    /// It is an `Option` or a `Result`, and the method is one of theirs.
    const IS_UNWRAPPED: bool = true;
}

impl<T> Receiver<i32> for Option<T> {}
impl<T, E> Receiver<i32> for Result<T, E> {}
impl<T> Receiver<u8> for T {
    const IS_UNWRAPPED: bool = false;
}

/// Proves that the method called next consumes its receiver.
#[inline(always)]
pub fn consumed<T, Choice, Which>(receiver: T, _choice: Choice) -> Consumed<T>
where
    T: Receiver<Choice> + BindThisBoxWithLetAndCallTheMethodAsAFunction<Which>,
{
    const {
        assert!(
            T::IS_UNWRAPPED || align_of::<T>() > 1 || !core::mem::needs_drop::<T>(),
            "cannot tell whether this method consumes its receiver; write it as `Type::method(x)`"
        );
    }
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

/// Ambiguous for a type that implements `Drop`.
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

/// A standard type whose methods do not keep its address.
#[diagnostic::on_unimplemented(
    message = "this was taken for a standard type by its spelling, but it is a `{Self}`",
    note = "import it under another name"
)]
pub trait Movable {}

macro_rules! movable {
    ($([$($param:tt)*] $type:ty),* $(,)?) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($param)*> Movable for $type {}
    )*};
}

movable! {
    [] bool, [] char, [] f32, [] f64, [] i8, [] i16, [] i32, [] i64, [] i128, [] isize,
    [] u8, [] u16, [] u32, [] u64, [] u128, [] usize, [] &str,
    [T] core::ops::Range<T>, [T] core::ops::RangeFrom<T>, [T] core::ops::RangeInclusive<T>,
    [] core::str::Chars<'_>, [] core::str::Bytes<'_>,
}
#[cfg(feature = "alloc")]
movable!([] alloc::string::String, [T] alloc::vec::Vec<T>);

/// Proves that a local which is borrowed between suspensions may move at them.
#[inline(always)]
pub fn movable<T: Movable>(value: T) -> T {
    value
}

/// A type whose drop nobody can observe. `Choice` is as in [`Part`](super::Part).
#[diagnostic::on_unimplemented(
    message = "`..` leaves this `{Self}` behind, and it would have to outlive a suspension",
    label = "this field is overridden",
    note = "if nothing depends on when it drops, build the struct in a block: `{{ let base = ..; Name {{ field, ..base }} }}`"
)]
pub trait DropsSilently<Choice> {}

#[diagnostic::do_not_recommend]
impl<T: Copy> DropsSilently<i32> for T {}

#[diagnostic::do_not_recommend]
impl<T: PlainData> DropsSilently<u8> for T {}

/// Owns nothing but memory.
pub trait PlainData {}

macro_rules! plain_data {
    ($([$($param:ident),*] $type:ty),* $(,)?) => {$(
        impl<$($param: PlainData),*> PlainData for $type {}
    )*};
}

plain_data! {
    [] bool, [] char, [] f32, [] f64, [] i8, [] i16, [] i32, [] i64, [] isize, [] u8, [] u16, [] u32,
    [] u64, [] usize, [] &str, [] core::time::Duration, [T] Option<T>, [A, B] (A, B),
}
#[cfg(feature = "alloc")]
plain_data! {
    [] alloc::string::String, [T] alloc::vec::Vec<T>, [T] alloc::collections::VecDeque<T>,
    [T] alloc::collections::BTreeSet<T>, [K, V] alloc::collections::BTreeMap<K, V>,
}
#[cfg(feature = "std")]
plain_data! {
    [] std::path::PathBuf, [] std::net::SocketAddr, [T] std::collections::HashSet<T>,
    [K, V] std::collections::HashMap<K, V>,
}

/// Proves it of a field.
pub fn drops_silently<T: DropsSilently<Choice>, Choice>(_field: *const T, _choice: Choice) {}

/// A `..base` that drops at once, where Rust would keep what is left of it for longer.
#[inline(always)]
pub fn overridden<T, Which, Proofs>(base: T, _proofs: impl FnOnce(&T) -> Proofs) -> T
where
    T: ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference<Which>,
{
    base
}
