//! Asks whether something can move out of a place. The answer is a type.
//!
//! ```text
//! about(&raw const job.name, may_be_copy!(&raw const job.name)).movable_or(())  →  String
//! about(&raw const job.id, may_be_copy!(&raw const job.id)).movable_or(())      →  ()
//! ```

use core::marker::PhantomData;
use core::ops::Deref;

use crate::machine::{LateDeref, never};

/// A question about `T`. Each rule dereferences to the next, so method lookup takes the first rule that applies.
pub struct Question<T: ?Sized, Choice, const RULE: u8>(PhantomData<(Choice, T)>);

/// Starts with the first rule. `Choice` is that of [`LateDeref`], or the answer of [`may_be_copy!`](crate::machine::may_be_copy).
pub fn about<T: ?Sized, Choice>(_place: *const T, _choice: Choice) -> Question<T, Choice, 0> {
    never()
}

macro_rules! rules {
    ($($rule:literal)*) => {$(
        impl<T: ?Sized, Choice> Deref for Question<T, Choice, $rule> {
            type Target = Question<T, Choice, { $rule + 1 }>;

            fn deref(&self) -> &Self::Target {
                never()
            }
        }
    )*};
    (fn $method:ident($given:ident); $($rule:literal: [$($param:tt)*] $type:ty => $answer:ty;)*) => {$(
        impl<$($param)*, Choice> Question<$type, Choice, $rule> {
            /// The answer of this rule.
            pub fn $method<$given>(&self, _: $given) -> $answer {
                never()
            }
        }
    )*};
}

rules!(0 1 2);

/// Stands for a place from which native async could move nothing either. rustc's own error is then the right one.
pub type BehindPointer = *const ();

#[cfg(feature = "alloc")]
rules! {
    fn unless_pointer(Place);
    0: [T: ?Sized] alloc::boxed::Box<T> => Place;
}

rules! {
    fn unless_pointer(Place);
    1: [T: ?Sized + LateDeref<Choice>] T => BehindPointer;
    2: [T: ?Sized] T => Place;
}

// A use by value moves only the types of rule 2. It copies or reborrows the others.
rules! {
    fn movable_or(Other);
    0: [T: TakenForCopy<Choice>] T => Other;
    1: [T: ?Sized] &mut T => Other;
    2: [T] T => T;
    3: [T: ?Sized] T => Other;
}

/// The answer of [`may_be_copy!`](crate::machine::may_be_copy), unless the type is certain not to be `Copy`.
pub struct MayBeCopy;

/// Holds for every type if the answer is [`MayBeCopy`].
pub trait TakenForCopy<Answer> {}

impl<T> TakenForCopy<MayBeCopy> for T {}

/// Asks whether a place may be `Copy`, and does not demand it.
///
/// rustc learns last of all whether a closure is `Copy`. A rule with the bound `T: Copy` would be taken for `Some(closure)`,
/// and then fail. So this asks whether [`CopyChoice`] has given a literal its type yet: an `i32` finds its own method, and
/// a number that has no type finds that of [`Untyped`]. We chose a method of `i32` that few traits have.
#[doc(hidden)]
#[macro_export]
macro_rules! __may_be_copy {
    ($place:expr) => {{
        use $crate::machine::Untyped as _;
        $crate::machine::copy_choice($place, 0).strict_sub_unsigned(0)
    }};
}

/// If the type is certain not to be `Copy`, `Choice` is `i32` at once. Otherwise both impls may fit, and it falls back to `i32` later.
pub trait CopyChoice<Choice> {}

impl<T: ?Sized> CopyChoice<i32> for T {}
impl<T: Copy> CopyChoice<u8> for T {}

/// Returns the literal.
pub fn copy_choice<T: ?Sized + CopyChoice<Choice>, Choice>(
    _place: *const T,
    choice: Choice,
) -> Choice {
    choice
}

/// What a number has before it has a type.
pub trait Untyped: Sized {
    /// Stands in for the method of `i32`.
    fn strict_sub_unsigned(self, _: u32) -> MayBeCopy {
        MayBeCopy
    }
}

impl<T> Untyped for T {}
