//! A state enum and a step function, as a `Future`.

use core::marker::PhantomPinned;
use core::mem;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::{Resumable, ResumePoint};

/// The enum of a function's resume points.
pub trait States: Sized {
    /// The function's name.
    const FUNCTION: &str;
    /// The file that it is in.
    const FILE: &str;
    /// The name and line of each variant, in order, but for the last two.
    const LINES: &[(&str, u32)];
    /// The function has returned. A plain constant would be written whole, and not only its tag.
    const FINISHED: fn() -> Self;
    /// The function has panicked. It also stands in for the state while a step runs.
    const PANICKED: fn() -> Self;

    /// Moves the locals out for one step. If the step panics, nothing is left to drop twice.
    #[inline(always)]
    fn take(&mut self) -> Self {
        mem::replace(self, Self::PANICKED())
    }

    /// Which variant this is.
    fn resume_point(&self) -> ResumePoint {
        super::point::of(self)
    }
}

/// Which arm of the `match` runs next.
pub enum Next<State, Label> {
    /// Carry on from a suspension.
    Resume(State),
    /// Jump to a loop head or a join, within one poll.
    Goto(Label),
}

/// The future of an `#[async_fn]` that borrows none of its own locals across a suspension.
#[must_use = "futures do nothing unless you await or poll them"]
pub struct Machine<State, Step, Fork = ()> {
    state: State,
    step: Step,
    /// Clones the state, under `#[async_fn(clone)]`. Like `step`, it takes no room.
    fork: Fork,
    /// An awaited child lies in `state` and may point into itself.
    _pinned: PhantomPinned,
}

impl<State, Step> Machine<State, Step> {
    /// Runs nothing yet. Each poll calls `step` once.
    #[inline]
    pub fn new<T>(start: State, step: Step) -> Self
    where
        Step: Fn(&mut State, &mut Context<'_>) -> Poll<T>,
    {
        Self { state: start, step, fork: (), _pinned: PhantomPinned }
    }

    /// Makes the machine `Clone`.
    #[inline]
    pub fn cloned_by<Fork: Fn(&State) -> State>(self, fork: Fork) -> Machine<State, Step, Fork> {
        Machine { state: self.state, step: self.step, fork, _pinned: PhantomPinned }
    }
}

impl<State, Step: Copy, Fork: Copy + Fn(&State) -> State> Clone for Machine<State, Step, Fork> {
    fn clone(&self) -> Self {
        Self { state: (self.fork)(&self.state), ..*self }
    }
}

impl<State: States, Step, Fork> Resumable for Machine<State, Step, Fork> {
    fn resume_point(&self) -> ResumePoint {
        self.state.resume_point()
    }
}

impl<State: States, Step, Fork, T> Future for Machine<State, Step, Fork>
where
    Step: Fn(&mut State, &mut Context<'_>) -> Poll<T>,
{
    type Output = T;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        // SAFETY: only a child in `state` relies on the pin, and whoever calls `Child::poll`
        // promises not to move it.
        let this = unsafe { self.get_unchecked_mut() };
        run_step(&mut this.state, |state| (this.step)(state, cx))
    }
}

/// Runs one step, and leaves the state `FINISHED` or `PANICKED` if that is how it ends.
#[inline(always)]
pub(super) fn run_step<State: States, T>(
    state: &mut State,
    step: impl FnOnce(&mut State) -> Poll<T>,
) -> Poll<T> {
    /// When a child panics, its parent's locals drop in the same poll, as in native async.
    struct Poison<'a, State: States>(&'a mut State);

    impl<State: States> Drop for Poison<'_, State> {
        fn drop(&mut self) {
            *self.0 = State::PANICKED();
        }
    }

    let guard = Poison(state);
    let poll = step(guard.0);
    mem::forget(guard);
    if poll.is_ready() {
        // The step took the locals, so what is overwritten is the empty stand-in.
        mem::forget(mem::replace(state, State::FINISHED()));
    }
    poll
}

/// The arm of `Finished` and `Panicked`.
#[cold]
#[track_caller]
pub fn polled_after_end(function: &str) -> ! {
    panic!("`{function}` was polled after it finished or panicked")
}

/// The type `!`, which stable Rust does not let us write after `Output =`.
pub type Never = <fn() -> ! as Returns>::Output;

#[doc(hidden)]
pub trait Returns {
    type Output;
}

impl<T> Returns for fn() -> T {
    type Output = T;
}
