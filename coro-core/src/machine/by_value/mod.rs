//! The machine that tutorials draw: each variant of an enum holds the locals that are alive there.
//!
//! ```text
//! let n = 1; yield_now!(); n + 1  →  Start => { let n = 1; *state = AfterYield { n }; return Pending }
//!                                    AfterYield { n } => return Ready(n + 1),
//! ```
//!
//! | File | Job |
//! | --- | --- |
//! | `child.rs` | A future that the machine awaits |
//! | `fork.rs` | Cloning its state, field by field |
//! | `saved.rs`, `codec.rs` | Saving and restoring its state, under the feature `serde` |
//! | `if_serde.rs` | Tells an expansion whether that feature is on |

pub(super) mod child;
#[cfg(feature = "serde")]
pub(super) mod codec;
pub(super) mod fork;
mod if_serde;
#[cfg(feature = "serde")]
pub(super) mod saved;

use core::fmt;
use core::marker::PhantomData;
use core::mem;
use core::pin::Pin;
use core::task::{Context, Poll};

use crate::machine::point::{has_ended, is_in, resume_point};
use crate::machine::{
    Fields, Pinning, Polled, Protocol, Resumable, ResumePoint, ShowsState, States, StepOutput,
    Steppable, debug,
};
#[cfg(feature = "serde")]
use {
    crate::machine::SavedBy,
    crate::snapshot::{Error, Record},
};

/// Which arm of the `match` runs next.
pub enum Next<State, Label> {
    /// Carry on from a suspension.
    Resume(State),
    /// Jump to a loop head or a join, within one poll.
    Goto(Label),
}

/// A machine whose locals may move from one state to the next.
#[must_use = "futures do nothing unless you await or poll them"]
pub struct ByValue<State, Step, T, P: Protocol = Polled, Fork = (), Shows = (), Saves = ()> {
    #[cfg(feature = "inspect")]
    pub(crate) watched: crate::inspect::watch::Watched,
    pub(crate) state: State,
    pub(crate) step: Step,
    /// Clones the state, under `clone`. Like `step`, it takes no room.
    pub(crate) fork: Fork,
    /// Prints it, under `debug`.
    pub(crate) shows: Shows,
    /// Saves and restores it, under `serde`.
    pub(crate) saves: Saves,
    _types: PhantomData<fn() -> (T, P)>,
}

/// A machine that awaits is not `Unpin`, since its child lies in the state and may point into
/// itself.
impl<State, Step, T, P: Protocol<Pinned<State>: Unpin>, Fork, Shows, Saves> Unpin
    for ByValue<State, Step, T, P, Fork, Shows, Saves>
{
}

impl<State: States, Step, T, P: Protocol, Fork, Shows: ShowsState<State>, Saves>
    ByValue<State, Step, T, P, Fork, Shows, Saves>
{
    #[inline(always)]
    pub(crate) fn from_parts(
        state: State,
        step: Step,
        fork: Fork,
        shows: Shows,
        saves: Saves,
    ) -> Self {
        #[cfg(feature = "inspect")]
        if Shows::IS_DESCRIBED {
            crate::inspect::walk::register::<Self>();
        }
        Self {
            #[cfg(feature = "inspect")]
            watched: Default::default(),
            state,
            step,
            fork,
            shows,
            saves,
            _types: PhantomData,
        }
    }

    /// Makes the machine `Clone`.
    #[inline]
    pub fn cloned_by<F: Fn(&State) -> State>(
        self,
        fork: F,
    ) -> ByValue<State, Step, T, P, F, Shows, Saves> {
        ByValue::from_parts(self.state, self.step, fork, self.shows, self.saves)
    }

    /// Makes its `Debug` print the locals.
    #[inline]
    pub fn shown_by<F>(self, shows: F) -> ByValue<State, Step, T, P, Fork, F, Saves>
    where
        F: Fn(&State, &mut Fields<'_, '_>),
    {
        ByValue::from_parts(self.state, self.step, self.fork, shows, self.saves)
    }

    /// Makes the machine a `Snapshot`.
    #[cfg(feature = "serde")]
    #[inline]
    pub fn saved_by<Save, Restore>(
        self,
        save: Save,
        restore: Restore,
    ) -> ByValue<State, Step, T, P, Fork, Shows, SavedBy<Save, Restore>>
    where
        Save: Fn(&State, &mut Record) -> Result<(), Error>,
        Restore: Fn(&str, &mut Record) -> Result<Option<State>, Error>,
    {
        ByValue::from_parts(self.state, self.step, self.fork, self.shows, SavedBy { save, restore })
    }
}

impl<State: States, Step, T> ByValue<State, Step, T> {
    /// A future. It runs nothing yet, and each poll calls `step` once.
    #[inline]
    pub fn new<Output: StepOutput<T>>(start: State, step: Step) -> Self
    where
        Step: Fn(&mut State, &mut Context<'_>) -> Output,
    {
        ByValue::from_parts(start, step, (), (), ())
    }
}

impl<
    State: States,
    Step: Copy,
    T,
    P: Protocol,
    Fork: Copy + Fn(&State) -> State,
    Shows: Copy + ShowsState<State>,
    Saves: Copy,
> Clone for ByValue<State, Step, T, P, Fork, Shows, Saves>
{
    fn clone(&self) -> Self {
        Self::from_parts((self.fork)(&self.state), self.step, self.fork, self.shows, self.saves)
    }
}

impl<State: States, Step, T, P: Protocol, Fork, Shows: ShowsState<State>, Saves> fmt::Debug
    for ByValue<State, Step, T, P, Fork, Shows, Saves>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug::print(self, f, |fields| self.shows.show(&self.state, fields))
    }
}

impl<State: States, Step, T, P: Protocol, Fork, Shows, Saves> Resumable
    for ByValue<State, Step, T, P, Fork, Shows, Saves>
{
    fn resume_point(&self) -> ResumePoint {
        resume_point(&self.state)
    }

    #[inline]
    fn has_ended(&self) -> bool {
        has_ended(&self.state)
    }
}

impl<State: States, Step, T, P: Protocol, Fork, Shows, Saves, Output: StepOutput<T>> Steppable
    for ByValue<State, Step, T, P, Fork, Shows, Saves>
where
    Step: Fn(&mut State, &mut P::Context<'_>) -> Output,
    Shows: ShowsState<State>,
{
    type Protocol = P;
    type Output = T;

    #[inline(always)]
    fn step(self: Pin<&mut Self>, cx: &mut P::Context<'_>) -> Poll<T> {
        // SAFETY: only a child in `state` relies on the pin, and whoever calls `Child::is_pending`
        // promises not to move it.
        let this = unsafe { self.get_unchecked_mut() };
        let mut resume = |this: &mut Self| {
            let guard = Poison(&mut this.state);
            let poll = (this.step)(guard.0, cx).into_poll();
            mem::forget(guard);
            if poll.is_ready() {
                // The step took the locals, so what is overwritten is empty.
                mem::forget(mem::replace(&mut this.state, State::finished()));
            }
            poll
        };
        #[cfg(feature = "inspect")]
        if P::IS_WATCHED {
            return crate::inspect::watch::Described::step_watched(this, resume);
        }
        resume(this)
    }

    #[inline(always)]
    fn is_finished(&self) -> bool {
        is_in(&self.state, State::finished())
    }
}

impl<State, Step, T, K: Pinning, Fork, Shows, Saves> Future
    for ByValue<State, Step, T, Polled<K>, Fork, Shows, Saves>
where
    Self: Steppable<Protocol = Polled<K>, Output = T>,
{
    type Output = T;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        self.step(cx)
    }
}

/// When a child panics, its parent's locals drop in the same poll, as in native async.
struct Poison<'a, State: States>(&'a mut State);

impl<State: States> Drop for Poison<'_, State> {
    fn drop(&mut self) {
        *self.0 = State::panicked();
    }
}

/// Moves the locals out for one step. If the step panics, nothing is left to drop twice.
#[inline(always)]
pub fn take<State: States>(state: &mut State) -> State {
    mem::replace(state, State::panicked())
}

/// The end of a local's scope. Unlike the standard one, it draws no lint for any type.
#[inline(always)]
pub fn drop<T>(_local: T) {}
