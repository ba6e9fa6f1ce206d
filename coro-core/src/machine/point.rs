//! Where a machine rests. It is read off the enum's tag, so it takes no room and no time.

use core::fmt;
use core::marker::PhantomData;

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
///
/// # Safety
///
/// Its variants are those of `LINES`. By value, `Finished` and `Panicked` follow, with no fields. It
/// is `#[repr(u8)]`, or `#[repr(u16)]` if that has no room for those two.
pub unsafe trait States: Sized {
    /// The function's name and file.
    const FUNCTION: (&str, &str);
    /// The name and line of each variant, as in `"Start 4, AfterYield 9"`.
    const LINES: &str;
}

/// The two states that follow those of a function's own.
#[derive(Clone, Copy)]
pub(super) enum End {
    Finished,
    Panicked,
}

/// Which variant a state is, or else which [`End`]. An enum with a primitive `repr` starts with it.
pub(super) struct Tag<State>(pub(super) usize, PhantomData<State>);

impl<State: States> Tag<State> {
    const COUNT: usize = {
        let (mut count, mut rest) = (1, State::LINES.as_bytes());
        while let [first, later @ ..] = rest {
            count += (*first == b',') as usize;
            rest = later;
        }
        count
    };
    const IS_WIDE: bool = Self::COUNT + 2 > 1 << u8::BITS;
    pub(super) const START: Self = Self(0, PhantomData);

    #[inline(always)]
    pub(super) fn of_end(end: End) -> Self {
        Self(Self::COUNT + end as usize, PhantomData)
    }

    #[inline(always)]
    pub(super) fn of(state: &State) -> Self {
        // SAFETY: it is a `State`.
        unsafe { Self::read(state) }
    }

    #[inline(always)]
    pub(super) fn is_finished(&self) -> bool {
        self.0 == Self::of_end(End::Finished).0
    }

    #[inline(always)]
    pub(super) fn has_ended(&self) -> bool {
        self.0 >= Self::COUNT
    }

    /// # Safety
    ///
    /// `state` holds a `State`, or a tag that was written.
    #[inline(always)]
    pub(super) unsafe fn read(state: *const State) -> Self {
        // SAFETY: the caller's promise, and that of `States`.
        Self(
            unsafe {
                if Self::IS_WIDE {
                    state.cast::<u16>().read().into()
                } else {
                    state.cast::<u8>().read().into()
                }
            },
            PhantomData,
        )
    }

    /// # Safety
    ///
    /// `state` may be written to.
    #[inline(always)]
    pub(super) unsafe fn write(self, state: *mut State) {
        // SAFETY: the caller's promise, and that of `States`.
        unsafe {
            if Self::IS_WIDE {
                state.cast::<u16>().write(self.0 as u16)
            } else {
                state.cast::<u8>().write(self.0 as u8)
            }
        }
    }

    pub(super) fn resume_point(self) -> ResumePoint {
        let (function, file) = State::FUNCTION;
        let row = State::LINES.split(", ").nth(if self.has_ended() { 0 } else { self.0 });
        let (name, line) = row.and_then(|row| row.split_once(' ')).unwrap_or_default();
        let state =
            self.0.checked_sub(Self::COUNT).map_or(name, |end| ["Finished", "Panicked"][end]);
        ResumePoint { function, state, file, line: line.parse().unwrap_or_default() }
    }
}

/// Where a running machine is, for its snapshot.
pub fn resume_point<State: States>(state: &State) -> ResumePoint {
    Tag::of(state).resume_point()
}

/// What a poll does in `Finished` and `Panicked`.
#[cold]
#[track_caller]
pub fn after_end<State: States>(_state: *mut State) -> ! {
    panic!("`{}` was polled after it finished or panicked", State::FUNCTION.0)
}
