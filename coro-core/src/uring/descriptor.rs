//! A descriptor that operations share.

use std::io;
use std::os::fd::AsRawFd;
use std::rc::Rc;

use super::Ring;
use super::kernel::{Operation, SharedFd};
use super::reply::Reply;
use super::request::Request;

/// It closes when this and every operation on it are gone. Any sooner, and an entry that is still
/// queued could reach the next file to get its number.
pub(super) struct Descriptor<T: AsRawFd + 'static> {
    pub(super) io: Rc<T>,
    pub(super) ring: Rc<Ring>,
}

impl<T: AsRawFd> Descriptor<T> {
    /// The result of one operation on it, which is cancelled with the future.
    pub(super) fn once<R>(
        &self,
        operation: impl FnOnce(SharedFd, Rc<Reply<R>>) -> Operation,
    ) -> impl Future<Output = io::Result<R>> {
        Request::new(&self.ring).once(|reply| operation(self.io.clone(), reply))
    }
}

impl<T: AsRawFd> Drop for Descriptor<T> {
    fn drop(&mut self) {
        // An operation whose future was forgotten would keep the connection open.
        if Rc::strong_count(&self.io) > 1 {
            let is_own = |fd: &SharedFd| fd.as_raw_fd() == self.io.as_raw_fd();
            self.ring.with_kernel(|kernel| kernel.cancel_where(|fd| fd.is_some_and(is_own)));
        }
    }
}
