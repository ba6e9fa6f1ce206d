//! Lets rustc decide whether `x.finish()` borrows `x` or consumes it.
//!
//! ```text
//! x.finish()  →  x_slot.moved_or_borrowed(
//!                    |it| if_moved(|| (it.moved(), it.0.finish())),
//!                    |it| (*it.lent().0).finish(),
//!                )
//! ```
//!
//! A macro sees no types, so it writes the call both ways. The innermost closure is the probe. If
//! `finish` consumes its receiver, the probe captures `it` by value, and otherwise by reference.
//! The probe's traits show which happened, and so decide which of the two ways runs.
//!
//! In the way that does not run, `moved` or `lent` returns [`No`], which has no values. The borrow
//! checker skips the code after such a call, so it never sees a move out of `*pointer`.

use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::panic::UnwindSafe;

use crate::machine::{DerefChain, RunsNoUserCode, Slot, never};

/// This way of calling applies.
pub struct Yes;

/// This way of calling does not apply.
pub enum No {}

/// [`Yes`] or [`No`].
pub trait Answer: Sized {
    /// `Some` for [`Yes`].
    const VALUE: Option<Self>;
    /// `T` for [`Yes`], and nothing for [`No`].
    type Only<T>;

    /// Makes the value if the answer is [`Yes`].
    fn only<T>(make: impl FnOnce() -> T) -> Self::Only<T>;

    /// The value, given that the answer is [`Yes`].
    fn get<T>(self, only: Self::Only<T>) -> T;
}

impl Answer for Yes {
    const VALUE: Option<Self> = Some(Yes);
    type Only<T> = T;

    #[inline(always)]
    fn only<T>(make: impl FnOnce() -> T) -> T {
        make()
    }

    #[inline(always)]
    fn get<T>(self, only: T) -> T {
        only
    }
}

impl Answer for No {
    const VALUE: Option<Self> = None;
    type Only<T> = ();

    #[inline(always)]
    fn only<T>(_: impl FnOnce() -> T) {}

    fn get<T>(self, (): ()) -> T {
        match self {}
    }
}

/// The receiver, for the way that consumes it. A `Moved` is `UnwindSafe` and a reference to one is
/// not, so a probe is `UnwindSafe` only if it has captured this by value.
pub struct Moved<T, Moves>(pub T, PhantomData<(UnsafeCell<()>, Moves)>);

impl<T, Moves> UnwindSafe for Moved<T, Moves> {}

impl<T, Moves: Answer> Moved<T, Moves> {
    /// Makes a closure capture all of `self`, and not only its field.
    #[inline(always)]
    pub fn moved(&self) -> Moves {
        Moves::VALUE.unwrap_or_else(|| never())
    }
}

/// The address of the receiver, for the way that borrows it.
pub struct Lent<T, Borrows>(*mut T, Borrows);

impl<T, Borrows> Lent<T, Borrows> {
    /// Its address.
    #[inline(always)]
    pub fn lent(self) -> (*mut T, Borrows) {
        (self.0, self.1)
    }
}

/// Reads the verdict off a probe. Exactly one impl fits: a probe that owns its [`Moved`] is
/// `UnwindSafe`, and one that borrows it is `FnMut`.
pub trait Captures<Args, R, Moves, Borrows> {}

impl<F: UnwindSafe, Args, R> Captures<Args, R, Yes, No> for F {}
impl<F: FnMut() -> (No, R), R> Captures<(), R, No, Yes> for F {}
impl<F: FnMut(A) -> (No, R), A, R> Captures<(A,), R, No, Yes> for F {}

/// The same as `FnOnce`. A closure that is passed for an `FnOnce` bound is never `FnMut`, which
/// would spoil the verdict of [`Captures`].
pub trait Call<Args, R> {
    /// Calls it.
    fn call(self, args: Args) -> R;
}

impl<F: FnOnce() -> R, R> Call<(), R> for F {
    #[inline(always)]
    fn call(self, (): ()) -> R {
        self()
    }
}

impl<F: FnOnce(A) -> R, A, R> Call<(A,), R> for F {
    #[inline(always)]
    fn call(self, (args,): (A,)) -> R {
        self(args)
    }
}

/// The result of a call by value, and what [`if_moved`] found out.
pub struct Verdict<R, Moves, Borrows>(R, PhantomData<(Moves, Borrows)>);

/// Makes the call by value, and reads the verdict off the closure's type.
#[inline(always)]
pub fn if_moved<F, R, Moves, Borrows>(call: F) -> Verdict<R, Moves, Borrows>
where
    F: Call<(), (Moves, R)> + Captures<(), R, Moves, Borrows>,
{
    Verdict(call.call(()).1, PhantomData)
}

/// As [`if_moved`], for arguments that cannot be written twice.
#[inline(always)]
pub fn if_moved_with<F, Args, R, Moves, Borrows>(args: Args, call: F) -> Verdict<R, Moves, Borrows>
where
    F: Call<(Args,), (Moves, R)> + Captures<(Args,), R, Moves, Borrows>,
{
    Verdict(call.call((args,)).1, PhantomData)
}

/// The verdict on `x.field.finish()`. A field cannot be handed to a closure by value as a whole
/// local can, so the probe stands in code that never runs, and an `if` picks the way.
pub struct FieldProbe<Moves, Borrows>(PhantomData<fn() -> (Moves, Borrows)>);

impl<Moves, Borrows> Copy for FieldProbe<Moves, Borrows> {}

impl<Moves, Borrows> Clone for FieldProbe<Moves, Borrows> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Moves: Answer, Borrows: Answer> FieldProbe<Moves, Borrows> {
    /// A verdict whose types [`Self::by`] will settle.
    #[inline(always)]
    #[expect(clippy::new_without_default, reason = "only expansions call it")]
    pub fn new() -> Self {
        Self(PhantomData)
    }

    /// Stands for the field.
    pub fn receiver<T>(self, _field: *const T) -> Moved<T, Moves> {
        never()
    }

    /// Settles the verdict as [`if_moved_with`] does. The result is called with the arguments,
    /// which gives the probe their types.
    pub fn by<F, Args, R>(self, _call: F) -> fn(Args) -> R
    where
        F: Call<(Args,), (Moves, R)> + Captures<(Args,), R, Moves, Borrows>,
    {
        never()
    }

    /// Which way runs.
    #[inline(always)]
    pub fn consumes(self) -> bool {
        Moves::VALUE.is_some()
    }

    /// Starts the way by value.
    #[inline(always)]
    pub fn moves(self) -> Moves {
        Moves::VALUE.unwrap_or_else(|| never())
    }

    /// Starts the way in place.
    #[inline(always)]
    pub fn borrows(self) -> Borrows {
        Borrows::VALUE.unwrap_or_else(|| never())
    }
}

/// A call whose receiver has been evaluated, and whose arguments have not.
pub struct Method<T, Args, Moves: Answer, Borrows, ByValue, InPlace> {
    /// The receiver if the call consumes it, so that it drops where it would in native code.
    moved: Moves::Only<T>,
    place: *mut T,
    by_value: ByValue,
    in_place: InPlace,
    _types: PhantomData<fn(Args) -> Borrows>,
}

impl<T, Args, Moves: Answer, Borrows: Answer, ByValue, InPlace>
    Method<T, Args, Moves, Borrows, ByValue, InPlace>
{
    /// Makes the call.
    #[inline(always)]
    pub fn call<R>(self, args: Args) -> R
    where
        ByValue: FnOnce(Moved<T, Moves>, Args) -> Verdict<R, Moves, Borrows>,
        InPlace: FnOnce(Lent<T, Borrows>, Args) -> R,
    {
        match (Moves::VALUE, Borrows::VALUE) {
            (Some(yes), _) => (self.by_value)(Moved(yes.get(self.moved), PhantomData), args).0,
            (_, Some(yes)) => (self.in_place)(Lent(self.place, yes), args),
            _ => never(),
        }
    }
}

/// A temporary receiver. Its slot, of type `Kept`, takes no room if the call consumes it.
pub struct Temporary<T, Kept>(T, Slot<Kept>);

impl<Kept> Slot<Kept> {
    /// Offers the slot to a temporary receiver.
    #[inline(always)]
    pub fn hold<T>(self, value: T) -> Temporary<T, Kept> {
        Temporary(value, self)
    }
}

macro_rules! receivers {
    ($(impl<$($param:ident),*> $receiver:ty, [$($borrows:tt)*], |$this:ident| $split:expr;)*) => {$(
        impl<$($param),*> $receiver {
            /// Proves that no `Deref` of the user's lies between the receiver and its method. The
            /// machine would run it after the arguments, and Rust runs it before them.
            #[inline(always)]
            pub fn without_custom_deref<End: RunsNoUserCode>(self, _: impl FnOnce(DerefChain<T>) -> End) -> Self {
                self
            }

            /// Calls a method that may consume the value.
            ///
            /// # Safety
            ///
            /// The lowered twin makes the same call.
            #[inline(always)]
            pub unsafe fn moved_or_borrowed<R, Moves: Answer, Borrows: $($borrows)*>(
                self,
                by_value: impl FnOnce(Moved<T, Moves>) -> Verdict<R, Moves, Borrows>,
                in_place: impl FnOnce(Lent<T, Borrows>) -> R,
            ) -> R {
                // SAFETY: the caller's promise is the same.
                unsafe { self.method(|it, ()| by_value(it), |it, ()| in_place(it)) }.call(())
            }

            /// Starts such a call.
            ///
            /// # Safety
            ///
            /// As for `moved_or_borrowed`.
            #[inline(always)]
            pub unsafe fn method<Args, R, Moves: Answer, Borrows: $($borrows)*, ByValue, InPlace>(
                self,
                by_value: ByValue,
                in_place: InPlace,
            ) -> Method<T, Args, Moves, Borrows, ByValue, InPlace>
            where
                ByValue: FnOnce(Moved<T, Moves>, Args) -> Verdict<R, Moves, Borrows>,
                InPlace: FnOnce(Lent<T, Borrows>, Args) -> R,
            {
                let $this = self;
                // SAFETY: if the call consumes, the twin moves its receiver here.
                let (moved, place) = unsafe { $split };
                Method { moved, place, by_value, in_place, _types: PhantomData }
            }
        }
    )*};
}

receivers! {
    impl<T> Slot<T>, [Answer], |slot| (Moves::only(|| slot.take()), slot.ptr);
    impl<T, Kept> Temporary<T, Kept>, [Answer<Only<T> = Kept>], |temporary| {
        let (mut value, slot) = (Some(temporary.0), temporary.1);
        let mut take = || value.take().unwrap_or_else(|| never());
        (Moves::only(&mut take), slot.put(Borrows::only(take)).cast())
    };
}
