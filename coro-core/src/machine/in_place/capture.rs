//! What a `move` closure takes of a local in a slot, if it names only fields.
//!
//! ```text
//! move || job.id  →  { let job = job_slot.fields(|it| Fields { id: it.take(&raw const (*job).id, 0) }); move || job.id }
//! ```
//!
//! Rust captures just those fields of a struct, but the whole of a pointer such as a `Box`. Method
//! lookup picks between the two: `fields` is inherent for a [`Pointer`], and comes from
//! [`CapturesFields`] for any other type.

use core::ops::Deref;
use core::pin::Pin;

use crate::machine::{
    CopyGuard, LateCopy, MaybeStackCopy, No, NoStackCopy, Part, Parts, PlainData, PointerTo, Slot,
    ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference, never, take_part,
};

/// A type that a `move` closure captures whole, even if it names only a field behind it.
pub trait Pointer {}

impl<T: ?Sized> Pointer for &T {}
impl<T: ?Sized> Pointer for &mut T {}
impl<P> Pointer for Pin<P> {}
#[cfg(feature = "alloc")]
impl<T: ?Sized> Pointer for alloc::boxed::Box<T> {}
#[cfg(feature = "alloc")]
impl<T: ?Sized> Pointer for alloc::rc::Rc<T> {}
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
impl<T: ?Sized> Pointer for alloc::sync::Arc<T> {}

/// The fields are behind a [`Pointer`], so the code that would take them is never run.
#[derive(Clone, Copy)]
pub struct Behind;

/// The fields are the local's own.
#[derive(Clone, Copy)]
pub struct OwnFields;

impl Behind {
    /// Stands for [`OwnFields::take`].
    pub fn take<T>(self, _field: *const T, _choice: i32) -> T {
        never()
    }

    /// Stands for [`OwnFields::copy`].
    pub fn copy<T>(self, _field: *const T, _choice: i32) -> T {
        never()
    }

    /// Stands for [`OwnFields::in_any_order`].
    pub fn in_any_order<Fields>(self, _fields: impl FnOnce() -> Fields) {}

    /// Proves that the pointer has no stack copy, which would drop it a second time.
    pub fn beside<T, Newer>(self, _: &CopyGuard<T, NoStackCopy<T>, Newer>) -> No {
        never()
    }
}

/// A field that is `Copy`, so that it makes no difference whether the closure captures it.
#[diagnostic::on_unimplemented(
    message = "only a macro or a pattern names this `{Self}` in a `move` closure; start the closure with `let _ = &..;` for that field"
)]
pub trait CopiedField<Choice> {}

#[diagnostic::do_not_recommend]
impl<T: LateCopy<Choice>, Choice> CopiedField<Choice> for T {}

/// Asks for [`CopiedField`].
pub fn copied_field<T: CopiedField<Choice>, Choice>(_local: T, _choice: Choice) {}

/// Whether dropping a value can be observed. `Choice` is as in [`Part`].
pub trait Observable<Choice> {
    /// The answer.
    const IS_OBSERVABLE: bool;
}

impl<T: PlainData> Observable<i32> for T {
    const IS_OBSERVABLE: bool = false;
}

impl<T> Observable<u8> for T {
    const IS_OBSERVABLE: bool = core::mem::needs_drop::<T>();
}

/// A list of the types of some fields. It starts as `()`.
pub trait FieldList {
    /// How many of them are [`Observable`].
    const OBSERVABLE: usize = 0;
}

impl FieldList for () {}

impl<Rest: FieldList, T: Observable<Choice>, Choice> FieldList for (Rest, *const T, Choice) {
    const OBSERVABLE: usize = Rest::OBSERVABLE + T::IS_OBSERVABLE as usize;
}

/// Adds a field to a [`FieldList`], and settles its choice.
pub fn and_field<Rest, T: Observable<Choice>, Choice>(
    rest: Rest,
    field: *const T,
    choice: Choice,
) -> (Rest, *const T, Choice) {
    (rest, field, choice)
}

impl OwnFields {
    /// Copies a field that only a macro names, since the macro may ignore it.
    ///
    /// # Safety
    ///
    /// The lowered twin reads the same field.
    #[inline(always)]
    pub unsafe fn copy<T: CopiedField<Choice>, Choice>(
        self,
        field: *const T,
        _choice: Choice,
    ) -> T {
        // SAFETY: the caller's promise. The field may be one of a packed struct.
        unsafe { field.read_unaligned() }
    }

    /// Proves that it does not matter in which order the closure drops these fields.
    #[inline(always)]
    pub fn in_any_order<Fields: FieldList>(self, _fields: impl FnOnce() -> Fields) {
        const {
            assert!(
                Fields::OBSERVABLE < 2,
                "cannot tell in which order this `move` closure drops its fields; bind each with `let` first"
            );
        }
    }

    /// Rejects a pointer, which the closure may not capture at all: [`Behind`] lacks this method,
    /// and the error prints its name as advice.
    #[inline(always)]
    pub fn start_this_closure_with_a_let_that_borrows(self) {}

    /// Unlike [`Behind::beside`], it takes any stack copy.
    #[inline(always)]
    pub fn beside<T, S: MaybeStackCopy<T>, Newer>(self, _: &CopyGuard<T, S, Newer>) {}

    /// # Safety
    ///
    /// As for [`take_part`].
    #[inline(always)]
    pub unsafe fn take<T: Part<Choice>, Choice>(
        self,
        field: impl PointerTo<T>,
        choice: Choice,
    ) -> T {
        // SAFETY: the caller's promise is the same.
        unsafe { take_part(field, choice) }
    }
}

impl<T: Pointer, Choice> Parts<T, Choice> {
    /// As [`MovesParts::own`](crate::machine::MovesParts::own). A field behind a pointer never moves.
    pub fn own<Field>(self, _: Field) {}
}

impl<T: Pointer> Slot<T> {
    /// As [`CapturesFields::fields`], which method lookup takes for any other type.
    ///
    /// # Safety
    ///
    /// As for [`Slot::take`].
    #[inline(always)]
    pub unsafe fn fields<Fields>(self, _take: impl FnOnce(Behind) -> Fields) -> T {
        // SAFETY: the lowered twin takes the pointer here.
        unsafe { self.take() }
    }
}

/// Rejects a type that implements `Deref`: two impls match, so inference fails, and the error
/// prints this trait's name as advice.
pub trait StartThisClosureWithALetThatNamesTheWholeLocal<Which> {}

impl<T> StartThisClosureWithALetThatNamesTheWholeLocal<()> for T {}
impl<T: Deref> StartThisClosureWithALetThatNamesTheWholeLocal<u8> for T {}

/// For a `move` closure that names only fields of a local.
pub trait CapturesFields<T>: Sized {
    /// A value with those fields. A `Deref` or a `Drop` would make Rust capture more.
    #[inline(always)]
    fn fields<Fields, NoDeref, NoDrop>(self, take: impl FnOnce(OwnFields) -> Fields) -> Fields
    where
        T: StartThisClosureWithALetThatNamesTheWholeLocal<NoDeref>
            + ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference<NoDrop>,
    {
        take(OwnFields)
    }
}

impl<T> CapturesFields<T> for Slot<T> {}

/// A type of which a `move` closure cannot capture just a field. `Choice` is as in [`Part`].
#[diagnostic::on_unimplemented(
    message = "only a macro names this `{Self}` in a `move` closure; start the closure with `let _ = &..;` for it, or for the field that the macro uses"
)]
pub trait CapturedWhole<Choice> {}

#[diagnostic::do_not_recommend]
impl<T: Part<Choice>, Choice> CapturedWhole<Choice> for T {}

#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<T: ?Sized> CapturedWhole<u32> for alloc::rc::Rc<T> {}
#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
#[diagnostic::do_not_recommend]
impl<T: ?Sized> CapturedWhole<u32> for alloc::sync::Arc<T> {}

/// Proves that a type is [`CapturedWhole`]. Only the lowered twin calls it.
pub fn captured_whole<T: CapturedWhole<Choice>, Choice>(local: T, _choice: Choice) -> T {
    local
}
