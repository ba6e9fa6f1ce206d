//! The loop behind every operation: try, and on "would block" wait for the reactor.

use core::future::poll_fn;
use core::task::{Context, Poll, ready};
use std::io;
use std::sync::Arc;

use crate::budget;
use crate::driver::{Direction, Driver, Reactor, Readiness, Seat, Sighting};

#[cfg_attr(unix, path = "links/unix.rs")]
#[cfg_attr(not(unix), path = "links/windows.rs")]
mod links;

use links::{Links, Watchable};

/// A source's ties to reactors. Drop it before the source is closed.
pub(super) struct Registration {
    links: Links,
    readiness: Arc<Readiness>,
}

impl Registration {
    pub(super) fn new(source: &mut impl Watchable, readiness: Readiness) -> io::Result<Self> {
        let readiness = Arc::new(readiness);
        Ok(Self { links: Links::new(source, &readiness)?, readiness })
    }

    /// Ready when an operation is worth trying, and the task's budget allows one.
    #[inline]
    pub(super) fn poll_ready(
        &self,
        cx: &Context<'_>,
        direction: Direction,
        seat: impl FnOnce() -> Seat,
    ) -> Poll<io::Result<Sighting>> {
        let mut sighting = self.readiness.sight(direction);
        if sighting.is_none() {
            with_reactor(|reactor| self.links.join(reactor, &self.readiness))?;
            self.readiness.leave_waker(direction, seat(), cx.waker());
            // Another thread's reactor may have looked for a waker just too early.
            sighting = self.readiness.sight(direction);
        }
        match sighting {
            Some(sighting) => budget::proceed(cx).map(|()| Ok(sighting)),
            None => Poll::Pending,
        }
    }

    /// Tries `operation` until it gives anything but "would block". Its result is returned in the
    /// same poll, which is why cancelling loses nothing.
    #[inline]
    pub(super) fn poll_io<R>(
        &self,
        cx: &Context<'_>,
        direction: Direction,
        mut seat: impl FnMut() -> Seat,
        mut operation: impl FnMut(Sighting) -> io::Result<R>,
    ) -> Poll<io::Result<R>> {
        loop {
            let sighting = ready!(self.poll_ready(cx, direction, &mut seat))?;
            match operation(sighting) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => self.clear(sighting),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                // Any other error keeps the readiness: no new event would come for what is queued.
                result => return Poll::Ready(result),
            }
        }
    }

    /// [`poll_io`](Self::poll_io) as a future, of which any number may wait at once.
    pub(super) fn io<R>(
        &self,
        direction: Direction,
        mut operation: impl FnMut() -> io::Result<R>,
    ) -> impl Future<Output = io::Result<R>> {
        let mut waiter = self.waiter(direction);
        poll_fn(move |cx| self.poll_io(cx, direction, || waiter.seat(), |_| operation()))
    }

    #[inline]
    pub(super) fn clear(&self, sighting: Sighting) {
        self.readiness.clear(sighting);
    }

    pub(super) fn waiter(&self, direction: Direction) -> Waiter<'_> {
        Waiter { readiness: &self.readiness, direction, seat: None }
    }
}

/// One of several who may wait. It has a seat from when it first needs one until it is dropped.
pub(super) struct Waiter<'a> {
    readiness: &'a Readiness,
    direction: Direction,
    seat: Option<Seat>,
}

impl Waiter<'_> {
    pub(super) fn seat(&mut self) -> Seat {
        *self.seat.get_or_insert_with(|| self.readiness.take_seat(self.direction))
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        if let Some(seat) = self.seat {
            self.readiness.give_up_seat(self.direction, seat);
        }
    }
}

/// Lends the reactor of the scheduler that is running on this thread.
fn with_reactor<R>(body: impl FnOnce(&Arc<Reactor>) -> io::Result<R>) -> io::Result<R> {
    Driver::with_current(|driver| body(driver.reactor()?)).unwrap_or_else(|| {
        Err(io::Error::other(
            "`coro_core::net` was used outside a coro scheduler, where nothing would wake it; use \
             it under `coro_core::block_on` or in a task from `coro_core::spawn`",
        ))
    })
}
