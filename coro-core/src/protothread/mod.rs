//! Machines that are stepped by hand, from a plain loop or an interrupt, with no scheduler.
//!
//! [`step`] runs a machine that is a local. To keep one whose type cannot be named, and to restart
//! it, there are three holders. Each has `BYTES` of room inside itself, and none allocates.
//!
//! | Holder | Lives in | Takes a future that is |
//! | --- | --- | --- |
//! | [`UnpinProtothread`] | Any field | `Unpin`, as that of `#[async_fn(unpin)]` is |
//! | [`Protothread`] | A pinned field or local | Anything |
//! | [`StaticProtothread`] | A `static` | `Send + 'static` |
//!
//! A step ignores wakes, so the caller decides when to step again. The timers and sockets of `time`
//! and `net` need a scheduler, and do not work here.

mod fit;
#[cfg(any(target_has_atomic = "8", feature = "embedded"))]
mod shared;
mod storage;

use core::pin::Pin;
use core::task::{Context, Poll, Waker};

#[cfg(any(target_has_atomic = "8", feature = "embedded"))]
pub use shared::{Busy, StaticProtothread};
pub use storage::{Protothread, UnpinProtothread};

use crate::Resumable;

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
    if machine.has_ended() { Step::Ended } else { poll_once(machine) }
}

#[inline]
fn poll_once<F: Future + ?Sized>(future: Pin<&mut F>) -> Step<F::Output> {
    match future.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Pending => Step::Waiting,
        Poll::Ready(output) => Step::Finished(output),
    }
}
