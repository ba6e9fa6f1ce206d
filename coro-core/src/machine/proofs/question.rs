//! Asks whether something can move out of a place. The answer is a type.
//!
//! ```text
//! about(&raw const job.name, 0).movable_or(())  →  String
//! about(&raw const job.id, 0).movable_or(())    →  ()
//! ```

use core::marker::PhantomData;
use core::ops::Deref;

use crate::machine::{LateCopy, LateDeref, never};

/// A question about `T`. Each rule dereferences to the next, so method lookup takes the first rule that applies.
pub struct Question<T: ?Sized, Choice, const RULE: u8>(PhantomData<(Choice, T)>);

/// Starts with the first rule. `Choice` is that of [`LateCopy`].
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
    ($(#[$doc:meta])* fn $method:ident($given:ident); $($rule:literal: [$($param:tt)*] $type:ty => $answer:ty;)*) => {$(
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
    0: [T: LateCopy<Choice>] T => Other;
    1: [T: ?Sized] &mut T => Other;
    2: [T] T => T;
    3: [T: ?Sized] T => Other;
}
