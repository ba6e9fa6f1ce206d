//! Puts a machine in place together, in the order in which rustc needs to learn its types.

use core::marker::PhantomData;
use core::task::{Context, Poll};

use super::{
    Fallible, Frame, InPlace, Layout, Locals, Sealed, States, StepOutput, Steps, seal, transpose,
};

/// A machine that returns `T`, with as many of its parts as have been given.
pub struct Machine<T, Args = (), Step = (), State = (), L = (), const FLAGS: usize = 0> {
    args: Args,
    step: Step,
    _output: PhantomData<fn() -> T>,
    _types: PhantomData<(State, L)>,
}

impl<T> Machine<T> {
    /// Starts with the arguments.
    #[inline(always)]
    pub fn in_place<Args>(args: Args) -> Machine<T, Args> {
        Machine { args, step: (), _output: PhantomData, _types: PhantomData }
    }
}

/// A step that returns a `Poll`.
pub struct Direct<Step>(Step);

/// A step that is given a function to wrap its `Poll` in.
pub struct Wrapping<Step, const IS_FALLIBLE: bool>(Step);

impl<T, Args: Locals> Machine<T, Args> {
    #[inline(always)]
    fn with<Step, State, L>(self, step: Step) -> Machine<T, Args, Step, State, L> {
        Machine { args: self.args, step, _output: PhantomData, _types: PhantomData }
    }

    /// Each poll calls `step` once.
    #[inline(always)]
    pub fn step<Step, State, L>(self, step: Step) -> Machine<T, Args, Direct<Step>, State, L>
    where
        Step: Fn(Frame<State, Args, L>, Args::Slots, &mut Context<'_>) -> Poll<T>,
    {
        self.with(Direct(step))
    }

    /// For a step in which `?` and `return Err(..)` work. See [`transpose`].
    #[inline(always)]
    pub fn try_step<Step, State, L>(
        self,
        step: Step,
    ) -> Machine<T, Args, Wrapping<Step, true>, State, L>
    where
        T: Fallible,
        Step: Fn(
            Frame<State, Args, L>,
            Args::Slots,
            &mut Context<'_>,
            fn(Poll<T>) -> T::Transposed,
        ) -> T::Transposed,
    {
        self.with(Wrapping(step))
    }

    /// For a step from which no macro can return. See [`seal`].
    #[inline(always)]
    pub fn sealed_step<Step, State, L>(
        self,
        step: Step,
    ) -> Machine<T, Args, Wrapping<Step, false>, State, L>
    where
        Step: Fn(
            Frame<State, Args, L>,
            Args::Slots,
            &mut Context<'_>,
            fn(Poll<T>) -> Sealed<T>,
        ) -> Sealed<T>,
    {
        self.with(Wrapping(step))
    }
}

impl<T, Args, Step, State, L> Machine<T, Args, Step, State, L> {
    /// Gives it bytes for its drop flags, and a [`Layout`].
    #[inline(always)]
    pub fn frame<const FLAGS: usize>(
        self,
        _flags: [u8; FLAGS],
        _layout: L,
    ) -> Machine<T, Args, Step, State, L, FLAGS> {
        Machine { args: self.args, step: self.step, _output: PhantomData, _types: PhantomData }
    }
}

impl<T, Args: Locals, Step, State: States, L: Layout, const FLAGS: usize>
    Machine<T, Args, Step, State, L, FLAGS>
{
    /// Gives rustc the function as it was written. `_copy` is never called.
    #[inline(always)]
    pub fn checked_by<Native: Future<Output = T>>(
        self,
        _copy: impl FnOnce(Args) -> Native,
    ) -> InPlace<FLAGS, State, Args, L, Step, T, Native> {
        InPlace::new(self.args, self.step)
    }

    /// For an `impl Trait` result, whose closures have other types in the copy.
    #[inline(always)]
    pub fn loosely_checked_by<Native>(
        self,
        _copy: impl FnOnce(Args) -> Native,
    ) -> InPlace<FLAGS, State, Args, L, Step, T, Native> {
        InPlace::new(self.args, self.step)
    }
}

impl<Step, State, Args: Locals, L, T> Steps<State, Args, L, T> for Direct<Step>
where
    Step: Fn(Frame<State, Args, L>, Args::Slots, &mut Context<'_>) -> Poll<T>,
{
    #[inline(always)]
    fn step(
        &self,
        frame: Frame<State, Args, L>,
        args: Args::Slots,
        cx: &mut Context<'_>,
    ) -> Poll<T> {
        self.0(frame, args, cx)
    }
}

impl<Step, State, Args: Locals, L, T: Fallible> Steps<State, Args, L, T> for Wrapping<Step, true>
where
    Step: Fn(
        Frame<State, Args, L>,
        Args::Slots,
        &mut Context<'_>,
        fn(Poll<T>) -> T::Transposed,
    ) -> T::Transposed,
{
    #[inline(always)]
    fn step(
        &self,
        frame: Frame<State, Args, L>,
        args: Args::Slots,
        cx: &mut Context<'_>,
    ) -> Poll<T> {
        self.0(frame, args, cx, transpose).into_poll()
    }
}

impl<Step, State, Args: Locals, L, T> Steps<State, Args, L, T> for Wrapping<Step, false>
where
    Step: Fn(
        Frame<State, Args, L>,
        Args::Slots,
        &mut Context<'_>,
        fn(Poll<T>) -> Sealed<T>,
    ) -> Sealed<T>,
{
    #[inline(always)]
    fn step(
        &self,
        frame: Frame<State, Args, L>,
        args: Args::Slots,
        cx: &mut Context<'_>,
    ) -> Poll<T> {
        self.0(frame, args, cx, seal).into_poll()
    }
}
