//! Gives a machine the closure that describes it to dumps and recordings.

use core::task::Poll;

use super::{
    Arguments, ByValue, Fields, Frame, InPlace, InPlaceStates, Layout, Machine, Protocol,
    Resumable, ResumePoint, ShowsState, States, Steps, Visitor, Walk,
};
use crate::inspect::walk::Walked;
use crate::inspect::watch::{Described, Watched};

/// A part of a machine, and the closure that describes its state.
#[derive(Clone, Copy)]
pub struct Describing<Part, Describes>(Part, Describes);

impl<State: States, Step, T, P: Protocol, Fork, Shows: ShowsState<State>, Saves>
    ByValue<State, Step, T, P, Fork, Shows, Saves>
{
    /// Lets a dump see its locals and its child.
    pub fn described_by<F: Fn(&State, &mut Visitor<'_, '_>)>(
        self,
        describes: F,
    ) -> ByValue<State, Step, T, P, Fork, Describing<Shows, F>, Saves> {
        let shows = Describing(self.shows, describes);
        ByValue::from_parts(self.state, self.step, self.fork, shows, self.saves)
    }
}

impl<State, Shows: ShowsState<State>, F> ShowsState<State> for Describing<Shows, F>
where
    F: Fn(&State, &mut Visitor<'_, '_>),
{
    const IS_DESCRIBED: bool = true;

    fn show(&self, state: &State, fields: &mut Fields<'_, '_>) {
        self.0.show(state, fields);
    }

    fn describe(&self, state: &State, visitor: &mut Visitor<'_, '_>) {
        self.1(state, visitor);
    }
}

impl<State: States, Step, T, P: Protocol, Fork, Shows: ShowsState<State>, Saves> Described
    for ByValue<State, Step, T, P, Fork, Shows, Saves>
{
    fn watched(&mut self) -> &mut Watched {
        &mut self.watched
    }

    fn describe(&self, visitor: &mut Visitor<'_, '_>) {
        self.shows.describe(&self.state, visitor);
    }
}

impl<State: States, Step, T, P: Protocol, Fork, Shows: ShowsState<State>, Saves> Walked
    for ByValue<State, Step, T, P, Fork, Shows, Saves>
{
    fn walk(&self, walk: &mut Walk<'_>) {
        self.watched.walk(self, walk);
    }

    fn point(&self) -> Option<ResumePoint> {
        Some(self.resume_point())
    }
}

impl<T, P, Args: Arguments, Step, State: InPlaceStates, L: Layout, const FLAGS: usize>
    Machine<T, P, Args, Step, State, L, FLAGS>
{
    /// Lets a dump see its locals and its child.
    pub fn described_by<F: Fn(Frame<Args>, Args::Places, &State, &mut Visitor<'_, '_>)>(
        self,
        describes: F,
    ) -> Machine<T, P, Args, Describing<Step, F>, State, L, FLAGS> {
        self.map_step(|step| Describing(step, describes))
    }
}

impl<Step, F, State, Args: Arguments, T> Steps<State, Args, T> for Describing<Step, F>
where
    Step: Steps<State, Args, T>,
    F: Fn(Frame<Args>, Args::Places, &State, &mut Visitor<'_, '_>),
{
    type Protocol = Step::Protocol;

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
        self.0.show(frame, args, state, fields);
    }

    fn describe(
        &self,
        frame: Frame<Args>,
        args: Args::Places,
        state: &State,
        visitor: &mut Visitor<'_, '_>,
    ) {
        self.1(frame, args, state, visitor);
    }
}

impl<const FLAGS: usize, State: InPlaceStates, Args: Arguments, L: Layout, Step, T, Twin> Described
    for InPlace<FLAGS, State, Args, L, Step, T, Twin>
where
    Step: Steps<State, Args, T>,
{
    fn watched(&mut self) -> &mut Watched {
        &mut self.watched
    }

    fn describe(&self, visitor: &mut Visitor<'_, '_>) {
        self.read(|step, frame, args, state| step.describe(frame, args, state, visitor));
    }
}

impl<const FLAGS: usize, State: InPlaceStates, Args: Arguments, L: Layout, Step, T, Twin> Walked
    for InPlace<FLAGS, State, Args, L, Step, T, Twin>
where
    Step: Steps<State, Args, T>,
{
    fn walk(&self, walk: &mut Walk<'_>) {
        self.watched.walk(self, walk);
    }

    fn point(&self) -> Option<ResumePoint> {
        Some(self.resume_point())
    }
}
