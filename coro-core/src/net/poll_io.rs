//! The loop behind every operation: try, and on "would block" wait for the reactor.

use core::future::poll_fn;
use core::task::{Context, Poll, ready};
use std::io::{self, ErrorKind};

use super::registration::Registration;
use crate::budget;
use crate::driver::{Direction, ReadyEvent, Waiter, Waiters};

impl Registration {
    #[inline]
    pub(super) fn waiters(&self, direction: Direction) -> &Waiters {
        &self.readiness.waiters[direction as usize]
    }

    /// Ready when an operation is worth trying, and the task's budget allows one.
    #[inline]
    pub(super) fn poll_ready(
        &self,
        cx: &Context<'_>,
        direction: Direction,
        waiter: &mut Waiter<'_>,
    ) -> Poll<io::Result<ReadyEvent>> {
        let mut event = self.readiness.ready_event(direction);
        if event.is_none() {
            self.add_current_reactor()?;
            waiter.register(cx.waker());
            // Another thread's reactor may have looked for a waker just too early.
            event = self.readiness.ready_event(direction);
        }
        event.map_or(Poll::Pending, |event| budget::proceed(cx).map(|()| Ok(event)))
    }

    /// Tries `operation` until it gives anything but "would block". Its result is returned in the
    /// same poll, which is why cancelling loses nothing.
    #[inline]
    pub(super) fn poll_io<R>(
        &self,
        cx: &Context<'_>,
        direction: Direction,
        waiter: &mut Waiter<'_>,
        mut operation: impl FnMut(ReadyEvent) -> io::Result<R>,
    ) -> Poll<io::Result<R>> {
        loop {
            let event = ready!(self.poll_ready(cx, direction, waiter))?;
            match operation(event) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => self.readiness.clear(event),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                // Any other error keeps the readiness: no new event would come for what is queued.
                result => return Poll::Ready(result),
            }
        }
    }

    /// [`poll_io`](Self::poll_io) for the one reader or the one writer, who has a `&mut`.
    #[inline]
    pub(super) fn poll_exclusive<R>(
        &self,
        cx: &Context<'_>,
        direction: Direction,
        operation: impl FnMut(ReadyEvent) -> io::Result<R>,
    ) -> Poll<io::Result<R>> {
        self.poll_io(cx, direction, &mut self.waiters(direction).exclusive(), operation)
    }

    /// [`poll_io`](Self::poll_io) as a future, of which any number may wait at once.
    pub(super) fn io<R>(
        &self,
        direction: Direction,
        mut operation: impl FnMut() -> io::Result<R>,
    ) -> impl Future<Output = io::Result<R>> {
        let mut waiter = self.waiters(direction).shared();
        poll_fn(move |cx| self.poll_io(cx, direction, &mut waiter, |_| operation()))
    }
}
