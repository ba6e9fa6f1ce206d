//! A descriptor that operations share.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::rc::Rc;

use super::Ring;
use super::request::Request;

/// It closes when this and every operation on it are gone. Any sooner, and an entry that is still
/// queued could reach the next file to get its number.
pub(super) struct Descriptor {
    fd: Rc<OwnedFd>,
    pub(super) ring: Rc<Ring>,
}

impl Descriptor {
    pub(super) fn new(fd: impl Into<OwnedFd>, ring: Rc<Ring>) -> Self {
        Self { fd: Rc::new(fd.into()), ring }
    }

    pub(super) fn share(&self) -> Rc<OwnedFd> {
        Rc::clone(&self.fd)
    }

    pub(super) fn request<T>(&self) -> Request<T> {
        Request::new(&self.ring)
    }
}

impl AsFd for Descriptor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.fd.as_fd()
    }
}

impl Drop for Descriptor {
    fn drop(&mut self) {
        // An operation whose future was forgotten would keep the connection open.
        if Rc::strong_count(&self.fd) > 1 {
            self.ring.cancel(|kernel| kernel.cancel_users_of(&self.fd));
        }
    }
}
