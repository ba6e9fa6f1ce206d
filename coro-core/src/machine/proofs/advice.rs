//! Checks that only word an error.
//!
//! Nothing can move out of `*job`, and the borrow checker would say only that it is "behind a raw pointer". So the
//! step repeats each use that could be such a move, where control never comes. That gives a type error which says
//! what to write, and after a type error the borrow checker does not run.
//!
//! ```text
//! *boxed              →  moves_nothing(.., || *it)
//! job.socket.close()  →  borrows_receiver!(&raw const it.socket, .., close())
//! ```

use core::marker::PhantomData;

use crate::machine::{BehindPointer, never};

/// A place that is not [`BehindPointer`].
pub struct Owned;

/// A closure that moves nothing out of what it captures.
#[diagnostic::on_unimplemented(
    message = "cannot move out of this place while the value around it is kept across a suspension",
    label = "this would leave a part of that value behind",
    note = "take a struct apart first, with one `let` that binds all its fields",
    note = "if the local is a `Box`, take its value out first, with `let value = {{ let boxed = boxed; *boxed }};`"
)]
pub trait MovesNothing<Place> {}

#[diagnostic::do_not_recommend]
impl<F: FnMut()> MovesNothing<Owned> for F {}
#[diagnostic::do_not_recommend]
impl<F> MovesNothing<BehindPointer> for F {}

/// Rejects a use that moves.
pub fn moves_nothing<Place>(_place: Place, _use: impl MovesNothing<Place>) {}

/// Rejects a method that takes `self`, without the arguments of its call.
///
/// Method lookup tries `self` before `&self`, so it finds the method of the trait below unless the real one takes `self`
/// too. An inherent one then wins, and returns no [`NotConsumed`]. That of a trait is ambiguous, and the error prints `$advice`.
#[doc(hidden)]
#[macro_export]
macro_rules! __borrows_receiver {
    ($receiver:expr, $advice:ident: $check:ident, $method:ident($($hole:tt),*)) => {{
        use $crate::machine::NotConsumed;
        trait $advice: ::core::marker::Sized {
            fn $method(self, $($hole: ()),*) -> NotConsumed { NotConsumed }
        }
        impl<T> $advice for T {}
        // Only an inherent method is safe from a trait such as `TryInto`, which every type has.
        struct Copied;
        impl Copied {
            fn $method(self, $($hole: ()),*) -> NotConsumed { NotConsumed }
        }
        // A plainer name could be that of a constant or a static.
        let __place = $receiver;
        $crate::machine::$check::check($crate::machine::unit_if_unknown(
            $crate::machine::about(__place, $crate::machine::may_be_copy!(__place))
                .movable_or(Copied)
                .$method($($crate::machine::any::<$hole>()),*),
            0,
        ));
    }};
}

/// What the method of [`borrows_receiver!`](crate::machine::borrows_receiver) returns.
pub struct NotConsumed;

/// Implemented by an integer literal, which falls back to `i32` and so makes `T` a `()`, unless that has another type.
pub trait UnitIfUnknown<T> {}

impl UnitIfUnknown<()> for i32 {}
impl<T> UnitIfUnknown<T> for u8 {}

/// A generic result would give "type annotations needed", and no advice.
pub fn unit_if_unknown<T>(result: T, _choice: impl UnitIfUnknown<T>) -> T {
    result
}

/// The advice for a method on a field.
#[diagnostic::on_unimplemented(
    message = "this method consumes a field of a value that is kept across a suspension",
    label = "this takes `self`",
    note = "make the field an `Option`, and move it out with `unwrap()`",
    note = "or, if the order in which the fields drop does not matter, bind them all with one `let` first"
)]
pub trait BorrowsField: Sized {
    /// Asks for this trait.
    fn check(self) {}
}

#[diagnostic::do_not_recommend]
impl BorrowsField for NotConsumed {}

/// The advice for a method on a whole local, whose arguments cannot be written both ways.
#[diagnostic::on_unimplemented(
    message = "this method consumes a value that is kept across a suspension, and was taken to borrow it",
    label = "this takes `self`",
    note = "give the parameters of its closure their types, or write the call as `Type::method(value, ..)`"
)]
pub trait BorrowsLocal: Sized {
    /// Asks for this trait.
    fn check(self) {}
}

#[diagnostic::do_not_recommend]
impl BorrowsLocal for NotConsumed {}

/// A closure around a macro that gets its locals through a [`view!`](crate::machine::view).
#[diagnostic::on_unimplemented(
    message = "this macro moves or changes a local that is kept across a suspension, and can only read it",
    label = "the machine cannot see inside this",
    note = "to move `name`, write `{{ let name = name; the_macro!(name); }}`",
    note = "to change it, write `{{ let name = &mut name; the_macro!(*name); }}`"
)]
pub trait OnlyReads {}

#[diagnostic::do_not_recommend]
impl<F: Fn()> OnlyReads for F {}

/// Rejects a macro that is a statement, and moves or changes a local.
pub fn only_reads(_closure: impl OnlyReads) {}

/// A macro that has a value cannot be expanded once more, since its type may depend on where it stands. So the lowered
/// twin holds this borrow around it, and the error for a move or a change prints this name as advice.
pub struct MoveOrBorrowItWithLetInABlockAroundTheMacro<'a>(PhantomData<fn() -> &'a ()>);

impl Drop for MoveOrBorrowItWithLetInABlockAroundTheMacro<'_> {
    fn drop(&mut self) {}
}

/// What the twin holds of a local. `Choice` is as in [`Part`](crate::machine::Part).
pub trait ReadByMacro<Choice> {
    /// That borrow, or nothing.
    type Held;
}

/// A macro may write through a raw pointer, which a borrow of the pointer would forbid.
impl<T: ?Sized> ReadByMacro<i32> for &*mut T {
    type Held = ();
}

impl<'a, T> ReadByMacro<u8> for &'a T {
    type Held = MoveOrBorrowItWithLetInABlockAroundTheMacro<'a>;
}

/// Makes that borrow.
pub fn read_by_macro<T: ReadByMacro<Choice>, Choice>(_local: T, _choice: Choice) -> T::Held {
    never()
}
