//! Puts a machine together, in the order in which rustc needs to learn its types.
//!
//! The methods that move the arguments are not `#[inline(always)]`. A debug build would obey that, and
//! keep the copies of every method on the stack at once.

use core::marker::PhantomData;
use core::task::Poll;

use super::{
    Arguments, ByValue, ContextType, Fallible, Fields, Frame, InPlace, InPlaceStates, Layout,
    Lending, Opaque, OpaqueItems, OpaqueResult, Polled, Protocol, SameTypes, States, StepOutput,
    Stepped, Steps, TransposeOf, Yielding, transpose,
};

/// A machine that returns `T`, with as many of its parts as have been given.
pub struct Machine<T, P = Polled, Args = (), Step = (), State = (), L = (), const FLAGS: usize = 0>
{
    args: Args,
    step: Step,
    _output: PhantomData<fn() -> (T, P)>,
    _types: PhantomData<(State, L)>,
}

impl<T, P: Protocol> Machine<T, P> {
    /// [`ByValue::new`], for any protocol.
    #[inline(always)]
    pub fn by_value<State: States, Step, Output>(
        start: State,
        step: Step,
    ) -> ByValue<State, Step, T, P>
    where
        Step: Fn(&mut State, &mut P::Context<'_>) -> Output,
        Output: StepOutput<T>,
    {
        ByValue::from_parts(start, step, (), (), ())
    }

    /// Starts a machine in place with its arguments, the bytes for its drop flags, and its [`Layout`].
    #[inline]
    pub fn new<Args, L, const FLAGS: usize>(
        args: Args,
        _flags: [u8; FLAGS],
        _layout: L,
    ) -> Machine<T, P, Args, (), (), L, FLAGS> {
        Machine { args, step: (), _output: PhantomData, _types: PhantomData }
    }
}

impl<T, C, P, Args, Step, State, L, const FLAGS: usize>
    Machine<T, Lending<C, P>, Args, Step, State, L, FLAGS>
{
    /// The type of its context, for the twins.
    #[inline(always)]
    pub fn context_type(&self) -> ContextType<C> {
        ContextType(PhantomData)
    }
}

/// A step that returns its result as it is.
pub struct Direct<Step, P>(Step, PhantomData<fn() -> P>);

/// A step that is given a function to wrap its result in.
pub struct Wrapping<Step, P>(Step, PhantomData<fn() -> P>);

/// A step, and the closure that prints its locals.
pub struct Shown<Step, Shows>(Step, Shows);

/// A machine in place, each of whose polls calls `step` once.
///
/// A reader meets `step` first. rustc checks a closure after a call's other arguments, so it knows the
/// types in `machine` by then.
#[inline]
pub fn poll_fn<T, P: Protocol, Args: Arguments, Step, State, L, const FLAGS: usize>(
    step: Step,
    machine: Machine<T, P, Args, (), (), L, FLAGS>,
) -> Machine<T, P, Args, Direct<Step, P>, State, L, FLAGS>
where
    Step: Fn(Frame<Args>, Args::Places, &mut State, &mut P::Context<'_>) -> Stepped<T>,
{
    let step = Direct(step, PhantomData);
    Machine { args: machine.args, step, _output: PhantomData, _types: PhantomData }
}

/// As [`poll_fn`], for a step in which `?` and `return Err(..)` work. See [`transpose`].
#[inline]
pub fn try_poll_fn<
    T,
    Transposed,
    P: Protocol,
    Args: Arguments,
    Step,
    State,
    L,
    const FLAGS: usize,
>(
    step: Step,
    machine: Machine<T, P, Args, (), (), L, FLAGS>,
) -> Machine<T, P, Args, Wrapping<Step, P>, State, L, FLAGS>
where
    Step: Fn(
        Frame<Args>,
        Args::Places,
        &mut State,
        &mut P::Context<'_>,
        fn(Stepped<T>) -> Transposed,
    ) -> Transposed,
    T: Fallible<Transposed = Transposed>,
    Transposed: TransposeOf<T>,
{
    let step = Wrapping(step, PhantomData);
    Machine { args: machine.args, step, _output: PhantomData, _types: PhantomData }
}

impl<T, P, Args: Arguments, Step, State: InPlaceStates, L: Layout, const FLAGS: usize>
    Machine<T, P, Args, Step, State, L, FLAGS>
{
    /// Its [`Layout`], for the step to name.
    #[inline(always)]
    pub fn layout(&self) -> PhantomData<L> {
        PhantomData
    }

    /// Hides the types of an `impl Trait` result.
    #[inline]
    pub fn returning<Output, Functions>(
        self,
        _: Opaque<T, Output, Functions>,
        _: SameTypes,
    ) -> Machine<Output, P, Args, OpaqueResult<Step, T, Output>, State, L, FLAGS> {
        // SAFETY: `Output` is promised to be `T` under another name.
        self.map_step(|step| unsafe { OpaqueResult::new(step) })
    }

    /// Hides the types of `impl Trait` items. It comes once, straight after the step.
    #[inline]
    pub fn yielding<Outer, Functions>(
        self,
        _: Opaque<P, Outer, Functions>,
        _: SameTypes,
    ) -> Machine<T, P, Args, OpaqueItems<Step, Outer>, State, L, FLAGS> {
        // SAFETY: `Outer` is promised to be `P` under another name.
        self.map_step(|step| unsafe { OpaqueItems::new(step) })
    }

    /// Makes its `Debug` print the locals.
    #[inline]
    pub fn shown_by<Shows>(
        self,
        shows: Shows,
    ) -> Machine<T, P, Args, Shown<Step, Shows>, State, L, FLAGS>
    where
        Shows: Fn(Frame<Args>, Args::Places, &State, &mut Fields<'_, '_>),
    {
        self.map_step(|step| Shown(step, shows))
    }

    pub(super) fn map_step<New, Output>(
        self,
        map: impl FnOnce(Step) -> New,
    ) -> Machine<Output, P, Args, New, State, L, FLAGS> {
        Machine { args: self.args, step: map(self.step), _output: PhantomData, _types: PhantomData }
    }

    /// Stands for `cx` in the twins of a generator or a stream.
    #[inline(always)]
    pub fn port(&self) -> P::Port
    where
        P: Yielding,
    {
        P::PORT
    }

    /// Gives rustc the source twin, for its errors and lints. It is never called.
    #[inline(always)]
    pub fn written_as<Source: Future<Output = T>>(&self, _twin: impl FnOnce(Args) -> Source) {}

    /// For an `impl Trait` result, whose closures have other types in each twin.
    #[inline(always)]
    pub fn loosely_written_as<Source: Future<Output = Output>, Output, Outer, Functions>(
        &self,
        _bounds: Opaque<Output, Outer, Functions>,
        _twin: impl FnOnce(Args) -> Source,
    ) {
    }

    /// Gives rustc the lowered twin, which makes the step safe. It is never called.
    #[inline]
    pub fn checked_by<Twin: Future<Output = T>>(
        self,
        _twin: impl FnOnce(Args) -> Twin,
    ) -> InPlace<FLAGS, State, Args, L, Step, T, Twin>
    where
        Step: Steps<State, Args, T>,
    {
        InPlace::new(self.args, self.step)
    }

    /// For an `impl Trait` result.
    #[inline]
    pub fn loosely_checked_by<Twin: Future<Output = Output>, Output, Outer, Functions>(
        self,
        _bounds: Opaque<Output, Outer, Functions>,
        _twin: impl FnOnce(Args) -> Twin,
    ) -> InPlace<FLAGS, State, Args, L, Step, T, Twin>
    where
        Step: Steps<State, Args, T>,
    {
        InPlace::new(self.args, self.step)
    }
}

impl<Step, P: Protocol, State, Args: Arguments, T> Steps<State, Args, T> for Direct<Step, P>
where
    Step: Fn(Frame<Args>, Args::Places, &mut State, &mut P::Context<'_>) -> Stepped<T>,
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
        self.0(frame, args, state, cx).into_poll()
    }
}

impl<Step, P: Protocol, State, Args: Arguments, T: Fallible> Steps<State, Args, T>
    for Wrapping<Step, P>
where
    Step: Fn(
        Frame<Args>,
        Args::Places,
        &mut State,
        &mut P::Context<'_>,
        fn(Stepped<T>) -> T::Transposed,
    ) -> T::Transposed,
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
        self.0(frame, args, state, cx, |stepped| transpose(stepped.into_poll())).into_poll()
    }
}

impl<Step, Shows, State, Args: Arguments, T> Steps<State, Args, T> for Shown<Step, Shows>
where
    Step: Steps<State, Args, T>,
    Shows: Fn(Frame<Args>, Args::Places, &State, &mut Fields<'_, '_>),
{
    type Protocol = Step::Protocol;

    #[inline(always)]
    fn step(
        &self,
        frame: Frame<Args>,
        args: Args::Places,
        state: &mut State,
        cx: &mut <Step::Protocol as Protocol>::Context<'_>,
    ) -> Poll<T> {
        self.0.step(frame, args, state, cx)
    }

    fn show(
        &self,
        frame: Frame<Args>,
        args: Args::Places,
        state: &State,
        fields: &mut Fields<'_, '_>,
    ) {
        self.1(frame, args, state, fields);
    }
}
