//! Where a machine rests. It is read off the enum's variant, so it takes no room and no time.

use core::fmt;
use core::mem::{ManuallyDrop, discriminant};

/// The place from which a machine will go on: our `__LINE__`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResumePoint {
    /// The function's name.
    pub function: &'static str,
    /// The variant of its `State`, such as `Start`, `AfterYield` or `Finished`.
    pub state: &'static str,
    /// As `file!()` gives it.
    pub file: &'static str,
    /// The line of the suspension. Before the start and after the end, that of the function.
    pub line: u32,
}

impl fmt::Display for ResumePoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {} at {}:{}", self.function, self.state, self.file, self.line)
    }
}

/// The machine of an [`#[async_fn]`](crate::async_fn) or a generator, which can tell where it is.
///
/// ```
/// use std::pin::pin;
/// use std::task::{Context, Waker};
/// use coro_core::{Resumable, async_fn, yield_now};
///
/// #[async_fn]
/// fn pause() {
///     yield_now!();
/// }
///
/// let mut machine = pin!(pause());
/// assert_eq!(machine.resume_point().state, "Start");
/// _ = machine.as_mut().poll(&mut Context::from_waker(Waker::noop()));
/// assert_eq!(machine.resume_point().state, "AfterYield");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the future of an `#[async_fn]`",
    note = "to override a trait's function with another future, give it `#[async_fn(future)]` in the trait"
)]
pub trait Resumable {
    /// Where the next poll will go on from.
    fn resume_point(&self) -> ResumePoint;

    /// Whether the function has returned or panicked, so that another poll would panic.
    fn has_ended(&self) -> bool {
        matches!(self.resume_point().state, "Finished" | "Panicked")
    }
}

/// The enum of a function's resume points.
pub trait States: Sized {
    /// The function's name and file.
    const FUNCTION: (&str, &str);

    /// The state after the function has returned. A constant would be copied whole, where this
    /// writes only the tag.
    fn finished() -> Self;

    /// The state after it has panicked.
    fn panicked() -> Self;

    /// The name of the variant, and the line that it stands for.
    fn name_and_line(&self) -> (&'static str, u32);
}

/// Whether `state` is the same variant as `other`.
#[inline(always)]
pub(super) fn is_in<State>(state: &State, other: State) -> bool {
    let other = ManuallyDrop::new(other);
    discriminant(state) == discriminant(&*other)
}

#[inline(always)]
pub(super) fn has_ended<State: States>(state: &State) -> bool {
    is_in(state, State::finished()) || is_in(state, State::panicked())
}

pub(super) fn resume_point<State: States>(state: &State) -> ResumePoint {
    let ((function, file), (state, line)) = (State::FUNCTION, state.name_and_line());
    ResumePoint { function, state, file, line }
}

/// What a poll does in `Finished` and `Panicked`.
#[cold]
#[track_caller]
pub fn polled_after_end<State: States>(_state: &State) -> ! {
    panic!("`{}` was polled after it finished or panicked", State::FUNCTION.0)
}
