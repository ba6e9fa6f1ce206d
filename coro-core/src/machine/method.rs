//! Lets rustc decide whether `x.finish()` borrows `x` or consumes it.
//!
//! A macro sees no types, so it writes the call both ways. What the closure of the first way
//! captures tells which one applies. The other starts with a call that returns [`No`], which has no
//! values, so the borrow checker skips it.
//!
//! ```text
//! x_slot.moved_or_borrowed(|it| if_moved(|| (it.moved(), it.0.finish())), |it| (*it.lent().0).finish())
//! ```

use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::panic::UnwindSafe;

use super::{Route, RunsNoUserCode, Slot, never};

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

/// A receiver, by value. It is `UnwindSafe`, and no reference to it is.
pub struct Moved<T, Moves>(pub T, PhantomData<(UnsafeCell<()>, Moves)>);

impl<T, Moves> UnwindSafe for Moved<T, Moves> {}

impl<T, Moves: Answer> Moved<T, Moves> {
    /// Makes a closure capture all of `self`, and not only its field.
    #[inline(always)]
    pub fn moved(&self) -> Moves {
        Moves::VALUE.unwrap_or_else(|| never())
    }
}

/// A receiver, where it lies.
pub struct Lent<T, Borrows>(*mut T, Borrows);

impl<T, Borrows> Lent<T, Borrows> {
    /// Its address.
    #[inline(always)]
    pub fn lent(self) -> (*mut T, Borrows) {
        (self.0, self.1)
    }
}

/// Exactly one impl fits a closure: it owns its [`Moved`], or can be called twice.
pub trait Captures<Args, R, Moves, Borrows> {}

impl<F: UnwindSafe, Args, R> Captures<Args, R, Yes, No> for F {}
impl<F: FnMut() -> (No, R), R> Captures<(), R, No, Yes> for F {}
impl<F: FnMut(A) -> (No, R), A, R> Captures<(A,), R, No, Yes> for F {}

/// `FnOnce`. As a bound, that itself would stop the closure from being `FnMut`.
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

/// The verdict on a call whose receiver is a field. It is asked for in code that never runs.
pub struct Asked<Moves, Borrows>(PhantomData<fn() -> (Moves, Borrows)>);

impl<Moves, Borrows> Copy for Asked<Moves, Borrows> {}

impl<Moves, Borrows> Clone for Asked<Moves, Borrows> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Moves: Answer, Borrows: Answer> Asked<Moves, Borrows> {
    /// Its types are still open.
    #[inline(always)]
    #[expect(clippy::new_without_default, reason = "only expansions call it")]
    pub fn new() -> Self {
        Self(PhantomData)
    }

    /// Stands for the field.
    pub fn receiver<T>(self, _field: *const T) -> Moved<T, Moves> {
        never()
    }

    /// Settles the types as [`if_moved_with`] does. The result takes the arguments, for theirs.
    pub fn by<F, Args, R>(self, _call: F) -> fn(Args)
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
            /// Proves that the receiver runs none of the user's code on its way to the method.
            #[inline(always)]
            pub fn direct<End: RunsNoUserCode>(self, _: impl FnOnce(Route<T>) -> End) -> Self {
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
