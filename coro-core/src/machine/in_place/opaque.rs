//! Keeps the step and its twins from learning different things about an `impl Trait` result or item.
//!
//! Each `impl Trait` passes through a function with the same bounds, which does nothing:
//!
//! ```text
//! -> Option<impl Copy>  →  fn opaque(value: *mut impl Copy) -> *mut impl Copy { value }
//!                          type Shape<H, O> = Opaque<Option<H>, Option<O>, (fn(*mut H) -> *mut O,)>;
//!                          machine.returning(Shape::new((opaque,)), ..)
//! ```
//!
//! Its parameter gives the step and each twin the bounds, and nothing more. Its result is a type that the body
//! cannot name. Without that, `let n: u8 = Box::pin(f()).await` in `f` would tell rustc what `f` returns. rustc would
//! learn so midway through the step, know it from the first line of each twin, and could pick other methods there.
//! Behind a `*mut`, no lifetime in the type can change on the way.

use core::marker::PhantomData;
use core::mem::{self, ManuallyDrop};
use core::ptr;
use core::task::Poll;

use crate::machine::{Arguments, Frame, Protocol, Steps};

/// Says that `Shown` is `Hidden` with the results of `Functions` in place of their parameters.
pub struct Opaque<Hidden, Shown, Functions>(Invariant<(Hidden, Shown, Functions)>);

type Invariant<T> = PhantomData<fn(T) -> T>;

impl<Hidden, Shown, Functions> Opaque<Hidden, Shown, Functions> {
    /// The functions are never called.
    #[inline(always)]
    pub fn new(_functions: Functions) -> Self {
        Self(PhantomData)
    }
}

/// The promise that an [`Opaque`] names one type twice. It is a value of its own, since rustc warns of an `unsafe` call
/// whose types come from a `todo!()`.
pub struct SameTypes(());

impl SameTypes {
    /// # Safety
    ///
    /// It is passed beside an [`Opaque`] whose functions return their arguments, and whose types differ in nothing else.
    #[inline(always)]
    pub unsafe fn promised() -> Self {
        Self(())
    }
}

/// A step that returns a `Hidden`, which goes by the name `Shown`.
pub struct OpaqueResult<Step, Hidden, Shown>(Step, PhantomData<fn() -> (Hidden, Shown)>);

impl<Step, Hidden, Shown> OpaqueResult<Step, Hidden, Shown> {
    /// # Safety
    ///
    /// The two are one type, once each `impl Trait` is replaced by the type that it hides.
    pub(crate) unsafe fn new(step: Step) -> Self {
        Self(step, PhantomData)
    }
}

impl<Step: Steps<State, Args, Hidden>, Hidden, Shown, State, Args: Arguments>
    Steps<State, Args, Shown> for OpaqueResult<Step, Hidden, Shown>
{
    type Protocol = Step::Protocol;

    #[inline(always)]
    fn step(
        &self,
        frame: Frame<Args>,
        args: Args::Places,
        state: &mut State,
        cx: &mut <Step::Protocol as Protocol>::Context<'_>,
    ) -> Poll<Shown> {
        let poll = ManuallyDrop::new(self.0.step(frame, args, state, cx));
        // SAFETY: the caller of `new` has promised that the two are one type.
        unsafe { mem::transmute_copy(&poll) }
    }
}

/// A step whose protocol goes by the name `Shown`, which has an opaque type for its items.
pub struct OpaqueItems<Step, Shown>(Step, PhantomData<fn() -> Shown>);

impl<Step, Shown> OpaqueItems<Step, Shown> {
    /// # Safety
    ///
    /// As for [`OpaqueResult::new`], with the protocol of `step`.
    pub(crate) unsafe fn new(step: Step) -> Self {
        Self(step, PhantomData)
    }
}

impl<Step: Steps<State, Args, T>, Shown: Protocol, State, Args: Arguments, T> Steps<State, Args, T>
    for OpaqueItems<Step, Shown>
{
    type Protocol = Shown;

    #[inline(always)]
    fn step(
        &self,
        frame: Frame<Args>,
        args: Args::Places,
        state: &mut State,
        cx: &mut Shown::Context<'_>,
    ) -> Poll<T> {
        // SAFETY: the caller of `new` has promised that the two protocols are one type.
        let cx = unsafe { &mut *ptr::from_mut(cx).cast() };
        self.0.step(frame, args, state, cx)
    }
}

/// One more bound of each function's `impl Trait`, which any type has. The error prints this name as advice.
pub trait NameThisTypeIfItsFunctionCallsItself {}

impl<T: ?Sized> NameThisTypeIfItsFunctionCallsItself for T {}
