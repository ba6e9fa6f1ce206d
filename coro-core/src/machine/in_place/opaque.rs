//! Keeps the step and its twins from learning different things about an `impl Trait` result or item.
//!
//! The value passes through a function with the same `impl Trait`, which does nothing:
//!
//! ```text
//! -> Option<impl Copy>  →  fn opaque_result(value: Option<impl Copy>) -> Option<impl Copy> { value }
//! ```
//!
//! Its parameter gives the step and each twin the bounds, and nothing more. Its result is a type that the body
//! cannot name. Without that, `let n: u8 = Box::pin(f()).await` in `f` would tell rustc what `f` returns. rustc would
//! learn so midway through the step, know it from the first line of each twin, and could pick other methods there.

use core::marker::PhantomData;
use core::ptr;
use core::task::Poll;

use crate::machine::{Arguments, Frame, Protocol, Steps};

/// A step that returns a `T`, and the function that makes that opaque.
pub struct OpaqueResult<Step, Opaque, T>(Step, Opaque, PhantomData<fn() -> T>);

impl<Step, Opaque, T> OpaqueResult<Step, Opaque, T> {
    pub(crate) fn new(step: Step, opaque: Opaque) -> Self {
        Self(step, opaque, PhantomData)
    }
}

impl<Step, Opaque, T, State, Args: Arguments, Output> Steps<State, Args, Output>
    for OpaqueResult<Step, Opaque, T>
where
    Step: Steps<State, Args, T>,
    Opaque: Fn(T) -> Output,
{
    type Protocol = Step::Protocol;

    #[inline(always)]
    fn step(
        &self,
        frame: Frame<Args>,
        args: Args::Places,
        state: &mut State,
        cx: &mut <Step::Protocol as Protocol>::Context<'_>,
    ) -> Poll<Output> {
        self.0.step(frame, args, state, cx).map(&self.1)
    }
}

/// A step whose protocol goes by the name `P`, which has an opaque type for its items.
pub struct OpaqueItems<Step, P>(Step, PhantomData<fn() -> P>);

impl<Step, P> OpaqueItems<Step, P> {
    /// # Safety
    ///
    /// `P` is the protocol of `step`, once each `impl Trait` is replaced by the type that it hides.
    pub(crate) unsafe fn new(step: Step) -> Self {
        Self(step, PhantomData)
    }
}

impl<Step, P: Protocol, State, Args: Arguments, T> Steps<State, Args, T> for OpaqueItems<Step, P>
where
    Step: Steps<State, Args, T>,
{
    type Protocol = P;

    #[inline(always)]
    fn step(
        &self,
        frame: Frame<Args>,
        args: Args::Places,
        state: &mut State,
        cx: &mut P::Context<'_>,
    ) -> Poll<T> {
        // SAFETY: the caller of `new` has promised that the two protocols are one type.
        let cx = unsafe { &mut *ptr::from_mut(cx).cast() };
        self.0.step(frame, args, state, cx)
    }
}

/// One more bound of that function's `impl Trait`, which any type has. The error prints this name as advice.
pub trait NameThisTypeIfItsFunctionCallsItself {}

impl<T: ?Sized> NameThisTypeIfItsFunctionCallsItself for T {}
