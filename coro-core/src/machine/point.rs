//! Where a machine rests. It is read off the enum's tag, so it takes no room and no time.

use core::fmt;
use core::mem::MaybeUninit;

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

/// A function's name and file, and the name and line of each variant but for the last two.
pub struct Lines(pub &'static str, pub &'static str, pub &'static [(&'static str, u32)]);

/// The enum of a function's resume points.
///
/// # Safety
///
/// Its variants are those of `LINES`, then `Finished` and `Panicked`, which have no fields. It is
/// `#[repr(u8)]`, or `#[repr(u16)]` if that does not fit.
pub unsafe trait States: Sized {
    /// Where the variants are in the source.
    const LINES: Lines;

    /// Moves the locals out for one step. If the step panics, nothing is left to drop twice.
    #[inline(always)]
    fn take(&mut self) -> Self {
        core::mem::replace(self, End::Panicked.state())
    }

    /// Which variant this is.
    fn resume_point(&self) -> ResumePoint {
        let Lines(function, file, lines) = Self::LINES;
        let (state, line) = match tag(self).checked_sub(lines.len()) {
            None => lines[tag(self)],
            Some(0) => ("Finished", lines[0].1),
            Some(_) => ("Panicked", lines[0].1),
        };
        ResumePoint { function, state, file, line }
    }
}

const fn is_wide<State: States>() -> bool {
    State::LINES.2.len() + 2 > 1 << u8::BITS
}

#[inline(always)]
pub(super) fn tag<State: States>(state: &State) -> usize {
    let tag = core::ptr::from_ref(state);
    // SAFETY: an enum with a primitive `repr` starts with its tag.
    unsafe {
        if is_wide::<State>() {
            tag.cast::<u16>().read().into()
        } else {
            tag.cast::<u8>().read().into()
        }
    }
}

/// The last two variants of every state enum.
#[derive(Clone, Copy)]
pub(super) enum End {
    Finished,
    Panicked,
}

impl End {
    #[inline(always)]
    pub(super) fn state<State: States>(self) -> State {
        let tag = State::LINES.2.len() + self as usize;
        let mut state = MaybeUninit::<State>::uninit();
        // SAFETY: these variants have no fields, so the tag is all there is to them.
        unsafe {
            if is_wide::<State>() {
                state.as_mut_ptr().cast::<u16>().write(tag as u16);
            } else {
                state.as_mut_ptr().cast::<u8>().write(tag as u8);
            }
            state.assume_init()
        }
    }
}

/// The arm of `Finished` and `Panicked`.
#[cold]
#[track_caller]
pub fn polled_after_end(function: &str) -> ! {
    panic!("`{function}` was polled after it finished or panicked")
}
