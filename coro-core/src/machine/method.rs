//! Lets rustc decide whether `x.finish()` borrows `x` or consumes it.
//!
//! A macro sees no types, so it writes the call both ways, and a third time in a closure that is
//! never called. What that closure captures tells which way applies. The other way starts with a
//! call that returns [`No`], which has no values, so the borrow checker skips it.

use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::panic::UnwindSafe;

use super::Pinned;

/// This way of calling applies.
pub struct Yes;

/// This way of calling does not apply.
pub enum No {}

/// [`Yes`] or [`No`].
pub trait Answer: Sized {
    /// `Some` for [`Yes`].
    const VALUE: Option<Self>;
}

impl Answer for Yes {
    const VALUE: Option<Self> = Some(Yes);
}

impl Answer for No {
    const VALUE: Option<Self> = None;
}

/// Does not return if `A` is [`No`], and rustc knows it.
#[inline(always)]
pub fn given<A: Answer>(answer: A) -> A {
    answer
}

/// A receiver for the never-called closure. It is `UnwindSafe`, and no reference to it is.
pub struct StandIn<T>(pub T, PhantomData<UnsafeCell<()>>);

impl<T> UnwindSafe for StandIn<T> {}

impl<T> StandIn<T> {
    /// Makes a closure capture all of `self`, and not only its field.
    pub fn whole(&self) {}
}

/// Exactly one impl fits a closure: it owns its [`StandIn`], or can be called twice.
pub trait Captures<Args, T, Consumes, Borrows> {}

impl<F: FnOnce(Args) -> T + UnwindSafe, Args, T> Captures<Args, T, Yes, No> for F {}
impl<F: FnMut(Args) -> T, Args, T> Captures<Args, T, No, Yes> for F {}

/// What [`ask`] found out.
pub struct Verdict<Args, T, Consumes, Borrows>(PhantomData<(Args, T, Consumes, Borrows)>);

/// Reads the verdict off a closure's type.
pub fn ask<F, Args, T, Consumes, Borrows>(_: F) -> Verdict<Args, T, Consumes, Borrows>
where
    F: Captures<Args, T, Consumes, Borrows>,
{
    Verdict(PhantomData)
}

/// A call whose receiver has been evaluated, and whose arguments have not.
pub struct Method<Receiver, Args, T, Consumes, Borrows, ByValue, InPlace> {
    /// Owns the receiver if the call consumes it, so that it drops where native code would.
    consumed: Option<Pinned<Receiver>>,
    place: Place<Receiver>,
    by_value: ByValue,
    in_place: InPlace,
    _types: Signature<Args, (T, Consumes, Borrows)>,
}

type Signature<Args, T> = PhantomData<fn(Args) -> T>;

struct Place<T>(*mut T);

// SAFETY: it points into the machine that holds it, and the `Pinned` owner speaks for the value.
unsafe impl<T> Send for Place<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Place<T> {}

impl<Receiver> Pinned<Receiver> {
    /// Starts a call that may consume the value.
    #[inline(always)]
    pub fn borrow_or_consume<Args, T, Consumes: Answer, Borrows: Answer, ByValue, InPlace>(
        &self,
        _probe: impl FnOnce(StandIn<Receiver>) -> Verdict<Args, T, Consumes, Borrows>,
        by_value: ByValue,
        in_place: InPlace,
    ) -> Method<Receiver, Args, T, Consumes, Borrows, ByValue, InPlace>
    where
        ByValue: FnOnce(Consumes, Receiver, Args) -> T,
        InPlace: FnOnce(Borrows, *mut Receiver, Args) -> T,
    {
        let place = Place(self.ptr());
        let consumed = Consumes::VALUE.map(|_| self.hand_over());
        Method { consumed, place, by_value, in_place, _types: PhantomData }
    }
}

impl<Receiver, Args, T, Consumes: Answer, Borrows: Answer, ByValue, InPlace>
    Method<Receiver, Args, T, Consumes, Borrows, ByValue, InPlace>
where
    ByValue: FnOnce(Consumes, Receiver, Args) -> T,
    InPlace: FnOnce(Borrows, *mut Receiver, Args) -> T,
{
    /// Makes the call.
    ///
    /// # Safety
    ///
    /// The never-run copy of the function makes the same call on the plain local.
    #[inline(always)]
    pub unsafe fn call(self, args: Args) -> T {
        match (Consumes::VALUE, Borrows::VALUE, self.consumed) {
            // SAFETY: the copy moves the local here, so the value is there.
            (Some(yes), _, Some(owner)) => (self.by_value)(yes, unsafe { owner.take() }, args),
            (_, Some(yes), _) => (self.in_place)(yes, self.place.0, args),
            _ => unreachable!("a call either borrows or consumes"),
        }
    }
}
