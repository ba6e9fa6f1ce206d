//! Operations as futures.

use core::future::poll_fn;
use core::task::{Context, Poll, ready};
use std::io;
use std::rc::Rc;
use std::vec::Vec;

use super::Ring;
use super::kernel::Operation;
use super::reply::Reply;
use crate::budget;
use crate::driver::Waiter;

/// The asking side of one operation at a time. Dropping it cancels the operation.
///
/// A socket keeps one for its receives or accepts. A dropped future then cancels nothing, so there
/// is no race with the kernel to lose: the result waits for the next call.
pub(super) struct Request<T> {
    ring: Rc<Ring>,
    reply: Rc<Reply<T>>,
}

impl<T> Request<T> {
    pub(super) fn new(ring: &Rc<Ring>) -> Self {
        Self { ring: Rc::clone(ring), reply: Reply::new() }
    }

    /// The result of the operation that is under way, or else of a new one.
    pub(super) fn next(
        &self,
        operation: impl Fn(Rc<Reply<T>>) -> Operation,
    ) -> impl Future<Output = io::Result<T>> {
        let mut waiter = self.reply.waiters.shared();
        poll_fn(move |cx| self.poll(cx, &mut waiter, &operation))
    }

    /// The result of one operation, which is cancelled with the future.
    pub(super) fn once(
        self,
        operation: impl FnOnce(Rc<Reply<T>>) -> Operation,
    ) -> impl Future<Output = io::Result<T>> {
        let mut operation = Some(operation);
        poll_fn(move |cx| {
            let operation = |reply| operation.take().expect("polled after its end")(reply);
            self.poll(cx, &mut self.reply.waiters.exclusive(), operation)
        })
    }

    fn poll(
        &self,
        cx: &Context<'_>,
        waiter: &mut Waiter<'_>,
        operation: impl FnOnce(Rc<Reply<T>>) -> Operation,
    ) -> Poll<io::Result<T>> {
        ready!(budget::proceed(cx));
        if let Some(result) = self.reply.result.take() {
            if result.as_ref().is_err_and(|error| error.raw_os_error() == Some(libc::ECANCELED)) {
                // The end of the scheduler is the better explanation.
                self.ring.check_running()?;
            }
            return Poll::Ready(result);
        }
        self.ring.check_running()?;
        self.ring.start(&self.reply, operation);
        waiter.register(cx.waker());
        // Cloning or dropping a waker may have run anything, a delivery included.
        if self.reply.pending.get().is_none() {
            cx.waker().wake_by_ref();
        }
        Poll::Pending
    }
}

impl<T> Drop for Request<T> {
    fn drop(&mut self) {
        if let Some(key) = self.reply.pending.get() {
            // Nobody waits any more. These are dropped last, since that may run anything.
            let mut stale = Vec::new();
            self.reply.waiters.take_wakers(&mut stale);
            self.ring.with_kernel(|kernel| kernel.cancel([key]));
        }
    }
}
