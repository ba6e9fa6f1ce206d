//! Where a machine rests. It is read off the enum's tag, so it takes no room and no time.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::mem;

use super::States;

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

/// A future of an [`#[async_fn]`](crate::async_fn), which can tell where it is.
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
}

pub(super) fn of<State: States>(state: &State) -> ResumePoint {
    let mut tag = Tag(0);
    mem::discriminant(state).hash(&mut tag);
    let (name, line) = match State::LINES.get(tag.0) {
        Some(&waiting) => waiting,
        None if tag.0 == State::LINES.len() => ("Finished", State::LINES[0].1),
        None => ("Panicked", State::LINES[0].1),
    };
    ResumePoint { function: State::FUNCTION, state: name, file: State::FILE, line }
}

/// A `Discriminant` gives its number away only to a hasher. That spares each expansion a `match`.
struct Tag(usize);

impl Hasher for Tag {
    fn write_isize(&mut self, number: isize) {
        self.0 = number.cast_unsigned();
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("the discriminant of an enum without a `repr` is an `isize`")
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}
