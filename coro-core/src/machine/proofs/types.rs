//! Proves that a type is a standard one, of which the macro knows more than the name.

use crate::machine::ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference;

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

/// A type whose drop nobody can observe. `Choice` is as in [`Part`](crate::machine::Part).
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
    [] alloc::string::String, [T] alloc::boxed::Box<T>, [T] alloc::vec::Vec<T>, [T] alloc::collections::VecDeque<T>,
    [T] alloc::collections::BTreeSet<T>, [K, V] alloc::collections::BTreeMap<K, V>,
}
#[cfg(feature = "std")]
plain_data! {
    [] std::path::PathBuf, [] std::net::SocketAddr, [T] std::collections::HashSet<T>,
    [K, V] std::collections::HashMap<K, V>,
}

/// Proves that a field [`DropsSilently`].
pub fn drops_silently<T: DropsSilently<Choice>, Choice>(_field: *const T, _choice: Choice) {}

/// A `..base` that drops at once, where Rust would keep what is left of it for longer.
#[inline(always)]
pub fn overridden<T, Which, Proofs>(base: T, _proofs: impl FnOnce(&T) -> Proofs) -> T
where
    T: ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference<Which>,
{
    base
}
