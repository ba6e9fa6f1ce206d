//! Machines that are stepped by hand, from a plain loop or an interrupt, with no scheduler.
//!
//! [`step`] runs a machine that is a local, and [`step_with`] one that has `#[context]` parameters. To
//! keep one whose type cannot be named, and to restart it, there are three holders. Each has `BYTES` of
//! room inside itself, and none allocates.
//!
//! | Holder | Lives in | Takes a future that is |
//! | --- | --- | --- |
//! | [`UnpinProtothread`] | Any field | `Unpin`, as that of `#[async_fn(unpin)]` is |
//! | [`Protothread`] | A pinned field or local | Anything |
//! | [`StaticProtothread`] | A `static` | `Send + 'static` |
//!
//! A step ignores wakes, so the caller decides when to step again. The timers and sockets of `time`
//! and `net` need a scheduler, and do not work here.

mod context;
mod fit;
#[cfg(any(target_has_atomic = "8", feature = "embedded"))]
mod shared;
mod storage;
mod unpin;

use core::pin::Pin;
use core::task::{Context, Poll, Waker};

pub use context::{Contextual, NeedsContext, StepWith, step_with};
#[cfg(any(target_has_atomic = "8", feature = "embedded"))]
pub use shared::{Busy, StaticProtothread};
pub use storage::Protothread;
pub use unpin::UnpinProtothread;

use crate::Resumable;
#[doc(inline)]
pub use crate::machine::{Polled, Yields};

/// What one step gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step<T = ()> {
    /// The function suspended, and the next step goes on from there.
    Waiting,
    /// The function returned this, in this step.
    Finished(T),
    /// Nothing ran: the function had already returned or panicked, or the holder is empty.
    Ended,
}

impl<T> Step<T> {
    #[inline(always)]
    fn of(poll: Poll<T>) -> Self {
        match poll {
            Poll::Pending => Self::Waiting,
            Poll::Ready(output) => Self::Finished(output),
        }
    }
}

/// Runs a machine to its next suspension, or to its end. After the end it does nothing.
///
/// ```
/// use std::cell::Cell;
/// use std::pin::pin;
/// use coro_core::{Step, async_fn, step, wait_until};
///
/// #[async_fn]
/// fn read(port: &Cell<u8>) -> u8 {
///     wait_until!(port.get() != 0);
///     port.get()
/// }
///
/// let port = Cell::new(0);
/// let mut machine = pin!(read(&port));
/// assert_eq!(step(machine.as_mut()), Step::Waiting);
/// port.set(7);
/// assert_eq!(step(machine.as_mut()), Step::Finished(7));
/// assert_eq!(step(machine.as_mut()), Step::Ended);
/// ```
#[inline]
pub fn step<M: Future + Resumable + ?Sized>(machine: Pin<&mut M>) -> Step<M::Output> {
    if machine.has_ended() {
        return Step::Ended;
    }
    Step::of(machine.poll(&mut Context::from_waker(Waker::noop())))
}
