//! Operations as futures.

use core::future::poll_fn;
use core::task::{Context, Poll, ready};
use std::io;
use std::rc::Rc;

use super::Ring;
use super::kernel::Operation;
use super::reply::{Reply, Seat};
use crate::budget;

/// The asking side of one operation at a time. Dropping it cancels the operation.
///
/// A socket keeps one for its receives or accepts. A dropped future then cancels nothing, so there
/// is no race with the kernel to lose: the result waits for the next call.
pub(super) struct Request<T> {
    ring: Rc<Ring>,
    reply: Reply<T>,
}

impl<T> Request<T> {
    pub(super) fn new(ring: &Rc<Ring>) -> Self {
        Self { ring: Rc::clone(ring), reply: Reply::new() }
    }

    /// The result of the operation that is under way, or else of a new one.
    pub(super) fn next(
        &self,
        operation: impl Fn(Reply<T>) -> Operation,
    ) -> impl Future<Output = io::Result<T>> {
        let seat = self.reply.seat();
        poll_fn(move |cx| self.poll(cx, &seat, &operation))
    }

    /// The result of one operation, which is cancelled with the future.
    pub(super) fn once(
        self,
        operation: impl FnOnce(Reply<T>) -> Operation,
    ) -> impl Future<Output = io::Result<T>> {
        let seat = self.reply.seat();
        let mut operation = Some(operation);
        poll_fn(move |cx| {
            self.poll(cx, &seat, |reply| operation.take().expect("polled after its end")(reply))
        })
    }

    fn poll(
        &self,
        cx: &Context<'_>,
        seat: &Seat<T>,
        operation: impl FnOnce(Reply<T>) -> Operation,
    ) -> Poll<io::Result<T>> {
        ready!(budget::proceed(cx));
        if let Some(result) = self.reply.take() {
            if result.as_ref().is_err_and(|error| error.raw_os_error() == Some(libc::ECANCELED)) {
                // The end of the scheduler is the better explanation.
                self.ring.check_running()?;
            }
            return Poll::Ready(result);
        }
        self.ring.check_running()?;
        if self.reply.awaited().is_none() {
            self.reply.expect(self.ring.start(operation(self.reply.share())));
        }
        seat.set_waker(cx.waker());
        // Cloning or dropping a waker may have run anything, a delivery included.
        if self.reply.awaited().is_none() {
            cx.waker().wake_by_ref();
        }
        Poll::Pending
    }
}

impl<T> Drop for Request<T> {
    fn drop(&mut self) {
        if let Some(key) = self.reply.awaited() {
            self.ring.cancel(|kernel| kernel.cancel(key));
        }
    }
}
