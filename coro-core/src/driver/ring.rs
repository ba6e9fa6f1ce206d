//! The driver's side of `uring`: its ring is set up for the first socket, and closed with it.

use core::cell::OnceCell;
use std::io;
use std::rc::Rc;

use super::Driver;
use crate::uring::Ring;

#[derive(Default)]
pub(super) struct LazyRing(OnceCell<Rc<Ring>>);

impl Drop for LazyRing {
    fn drop(&mut self) {
        // A socket may outlive the scheduler, and keep the `Rc`.
        if let Some(ring) = self.0.get() {
            ring.close();
        }
    }
}

impl Driver {
    pub(crate) fn ring(&self) -> io::Result<Rc<Ring>> {
        if let Some(ring) = self.ring.0.get() {
            return Ok(Rc::clone(ring));
        }
        // Only this thread may submit to the ring, so others wake it through the reactor.
        self.reactor()?;
        if self.own_reactor().is_none() {
            return Err(io::Error::other(
                "a pool's tasks cannot use io_uring: use `coro_core::net`",
            ));
        }
        let ring = Ring::new()?;
        Ok(Rc::clone(self.ring.0.get_or_init(|| Rc::new(ring))))
    }

    pub(crate) fn ring_in_use(&self) -> Option<&Ring> {
        self.ring.0.get().map(Rc::as_ref)
    }
}
