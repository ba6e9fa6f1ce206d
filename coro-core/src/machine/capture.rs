//! What a closure gets of a local in a slot.

use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Deref;
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::pin::Pin;

use super::{
    Answer, Asked, DropFlag, Follower, MayShadow, No, NoShadow, Part, Parts, Slot,
    ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference, Verdict, Yes, never, take_part,
};

/// A local that a closure without `move` takes if its body moves it, and otherwise borrows.
pub struct Captured<T, Moves: Answer> {
    /// The frame's slot, or the value if it moved.
    slot: Slot<T>,
    own: UnsafeCell<MaybeUninit<Moves::Only<T>>>,
    flag: UnsafeCell<u8>,
}

// SAFETY: the closure's copy holds the local or a reference to it, and its bounds are checked.
unsafe impl<T, Moves: Answer> Send for Captured<T, Moves> {}
// SAFETY: as for `Send`.
unsafe impl<T, Moves: Answer> Sync for Captured<T, Moves> {}
impl<T, Moves: Answer> UnwindSafe for Captured<T, Moves> {}
impl<T, Moves: Answer> RefUnwindSafe for Captured<T, Moves> {}

/// Whether a use by value is a move. `Choice` is as in [`Part`].
pub trait ByValueUse<Choice> {
    /// The answer.
    type Moves: Answer;
    /// The opposite.
    type Copies: Answer;
}

impl<T: Copy> ByValueUse<i32> for T {
    type Moves = No;
    type Copies = Yes;
}

impl<T> ByValueUse<u8> for T {
    type Moves = Yes;
    type Copies = No;
}

impl<Moves: Answer, Copies: Answer> Asked<Moves, Copies> {
    /// The verdict on a use by value of a place, which is never evaluated.
    #[inline(always)]
    pub fn is_moved<T, Choice>(_place: impl FnOnce() -> *const T, _choice: Choice) -> Self
    where
        T: ByValueUse<Choice, Moves = Moves, Copies = Copies>,
    {
        Self::new()
    }
}

impl<T> Slot<T> {
    /// For a closure that uses the local by value.
    #[inline(always)]
    pub unsafe fn capture<Choice>(self, _choice: Choice) -> Captured<T, T::Moves>
    where
        T: ByValueUse<Choice>,
    {
        // SAFETY: the copy's closure does the same.
        unsafe { self.capture_for_call() }
    }

    /// For a closure whose last call on the local decides, through [`Decides`].
    #[inline(always)]
    pub unsafe fn capture_for_call<Moves: Answer>(self) -> Captured<T, Moves> {
        // SAFETY: if the answer is yes, the copy's closure takes the local here.
        let own = UnsafeCell::new(MaybeUninit::new(Moves::only(|| unsafe { self.take() })));
        Captured { slot: self, own, flag: UnsafeCell::new(1) }
    }
}

impl<T, Moves: Answer> Captured<T, Moves> {
    /// A closure that takes a local is called only once, and the call drops what is left.
    #[inline(always)]
    pub fn called(&self) -> Called<T> {
        Called(Moves::VALUE.map(|_| self.open().0))
    }

    /// Where the local is now, for the closure's body.
    #[inline(always)]
    pub fn open(&self) -> (Slot<T>, Decides<Moves>) {
        let own = Slot {
            ptr: self.own.get().cast(),
            flag: DropFlag { flags: self.flag.get(), index: 0 },
        };
        (if Moves::VALUE.is_some() { own } else { self.slot }, Decides(PhantomData))
    }
}

impl<T, Moves: Answer> Drop for Captured<T, Moves> {
    #[inline(always)]
    fn drop(&mut self) {
        drop(self.called());
    }
}

/// Drops what a closure has taken and has not moved on.
pub struct Called<T>(Option<Slot<T>>);

impl<T> Drop for Called<T> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(own) = self.0 {
            // SAFETY: the flag says whether there is a value.
            unsafe { own.end() }
        }
    }
}

/// Ties the verdict on a call to a [`Captured`].
pub struct Decides<Moves>(PhantomData<fn() -> Moves>);

impl<Moves> Decides<Moves> {
    /// The verdict, unchanged.
    #[inline(always)]
    pub fn by<R, Borrows>(
        &self,
        verdict: Verdict<R, Moves, Borrows>,
    ) -> Verdict<R, Moves, Borrows> {
        verdict
    }
}

/// A `move` closure that names a field behind this captures all of it.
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
pub struct Own;

impl Behind {
    /// Stands for [`Own::take`].
    pub fn take<T>(self, _field: *const T, _choice: i32) -> T {
        never()
    }

    /// Stands for [`Own::sync`]. The pointer is taken from its slot, so no shadow may own it.
    pub fn sync<T, Newer>(self, _: &Follower<T, NoShadow<T>, Newer>) -> No {
        never()
    }
}

impl Own {
    /// Comes before a field is taken from a shadow.
    #[inline(always)]
    pub fn sync<T, S: MayShadow<T>, Newer>(self, follower: &Follower<T, S, Newer>) {
        follower.sync();
    }

    /// # Safety
    ///
    /// As for [`take_part`].
    #[inline(always)]
    pub unsafe fn take<T: Part<Choice>, Choice>(self, field: *const T, choice: Choice) -> T {
        // SAFETY: the caller's promise is the same.
        unsafe { take_part(field, choice) }
    }
}

impl<T: Pointer> Parts<T> {
    /// As [`MovesParts::own`](super::MovesParts::own). A field behind a pointer never moves.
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
        // SAFETY: the copy's closure takes the pointer here.
        unsafe { self.take() }
    }
}

/// Ambiguous for a type that implements `Deref`.
pub trait StartThisClosureWithALetThatNamesTheWholeLocal<Which> {}

impl<T> StartThisClosureWithALetThatNamesTheWholeLocal<()> for T {}
impl<T: Deref> StartThisClosureWithALetThatNamesTheWholeLocal<u8> for T {}

/// For a `move` closure that names only fields of a local.
pub trait CapturesFields<T>: Sized {
    /// A value with those fields. A `Deref` or a `Drop` would make Rust capture more.
    #[inline(always)]
    fn fields<Fields, NoDeref, NoDrop>(self, take: impl FnOnce(Own) -> Fields) -> Fields
    where
        T: StartThisClosureWithALetThatNamesTheWholeLocal<NoDeref>
            + ThisTypeImplementsDropSoBindItWithLetAndMatchOnAReference<NoDrop>,
    {
        take(Own)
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

/// Proves it, in the copy.
pub fn captured_whole<T: CapturedWhole<Choice>, Choice>(local: T, _choice: Choice) -> T {
    local
}
