//! The machine that tutorials draw: each variant of an enum holds the locals that are alive there.

use core::marker::{PhantomData, PhantomPinned};
use core::mem::{self, MaybeUninit};
use core::pin::Pin;
use core::task::{Context, Poll};

use super::point::{End, Tag, resume_point};
use super::{Resumable, ResumePoint, States, StepOutput};

/// Which arm of the `match` runs next.
pub enum Next<State, Label> {
    /// Carry on from a suspension.
    Resume(State),
    /// Jump to a loop head or a join, within one poll.
    Goto(Label),
}

/// The future of an `#[async_fn]` whose locals may move from one state to the next.
#[must_use = "futures do nothing unless you await or poll them"]
pub struct ByValue<State, Step, T, Fork = ()> {
    /// First, so that it drops before the locals.
    #[cfg(feature = "inspect")]
    watched: crate::inspect::watch::Watched<State>,
    state: State,
    step: Step,
    /// Clones the state, under `#[async_fn(clone)]`. Like `step`, it takes no room.
    fork: Fork,
    /// An awaited child lies in `state` and may point into itself.
    _pinned: PhantomData<(PhantomPinned, fn() -> T)>,
}

impl<State, Step, T, Fork> ByValue<State, Step, T, Fork> {
    #[inline(always)]
    fn from_parts(state: State, step: Step, fork: Fork) -> Self {
        Self {
            #[cfg(feature = "inspect")]
            watched: crate::inspect::watch::Watched::new(),
            state,
            step,
            fork,
            _pinned: PhantomData,
        }
    }
}

impl<State, Step, T> ByValue<State, Step, T> {
    /// Runs nothing yet. Each poll calls `step` once.
    #[inline]
    pub fn new<Output: StepOutput<T>>(start: State, step: Step) -> Self
    where
        Step: Fn(&mut State, &mut Context<'_>) -> Output,
    {
        ByValue::from_parts(start, step, ())
    }

    /// Makes the machine `Clone`.
    #[inline]
    pub fn cloned_by<Fork: Fn(&State) -> State>(self, fork: Fork) -> ByValue<State, Step, T, Fork> {
        ByValue::from_parts(self.state, self.step, fork)
    }
}

impl<State, Step: Copy, T, Fork: Copy + Fn(&State) -> State> Clone
    for ByValue<State, Step, T, Fork>
{
    fn clone(&self) -> Self {
        Self::from_parts((self.fork)(&self.state), self.step, self.fork)
    }
}

impl<State: States, Step, T, Fork> Resumable for ByValue<State, Step, T, Fork> {
    fn resume_point(&self) -> ResumePoint {
        resume_point(&self.state)
    }
}

impl<State: States, Step, T, Fork, Output: StepOutput<T>> Future for ByValue<State, Step, T, Fork>
where
    Step: Fn(&mut State, &mut Context<'_>) -> Output,
{
    type Output = T;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        // SAFETY: only a child in `state` relies on the pin, and whoever calls `Child::is_pending`
        // promises not to move it.
        let this = unsafe { self.get_unchecked_mut() };
        let mut resume = |this: &mut Self| {
            let guard = Poison(&mut this.state);
            let poll = (this.step)(guard.0, cx).into_poll();
            mem::forget(guard);
            if poll.is_ready() {
                // The step took the locals, so what is overwritten is empty.
                mem::forget(mem::replace(&mut this.state, ended(End::Finished)));
            }
            poll
        };
        #[cfg(feature = "inspect")]
        let mut resume = |this| {
            crate::inspect::watch::Watched::around(
                this,
                |this: &mut Self| &mut this.watched,
                &mut resume,
            )
        };
        resume(this)
    }
}

/// When a child panics, its parent's locals drop in the same poll, as in native async.
struct Poison<'a, State: States>(&'a mut State);

impl<State: States> Drop for Poison<'_, State> {
    fn drop(&mut self) {
        *self.0 = ended(End::Panicked);
    }
}

#[inline(always)]
fn ended<State: States>(end: End) -> State {
    let mut state = MaybeUninit::uninit();
    // SAFETY: by value these are variants, and they have no fields, so the tag is all there is.
    unsafe {
        Tag::of_end(end).write(state.as_mut_ptr());
        state.assume_init()
    }
}

/// Moves the locals out for one step. If the step panics, nothing is left to drop twice.
#[inline(always)]
pub fn take<State: States>(state: &mut State) -> State {
    mem::replace(state, ended(End::Panicked))
}

/// The end of a local's scope. Unlike the standard one, it draws no lint for any type.
#[inline(always)]
pub fn drop<T>(_local: T) {}
