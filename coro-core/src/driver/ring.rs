//! The driver's side of `uring`: its ring is set up for the first socket, and closed with it.

use core::any::Any;
use core::time::Duration;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use super::{Driver, Reactor};

/// All that the driver knows of a ring.
pub(crate) trait Completions: Any {
    /// Submits what is queued, and sleeps until a completion, an event of `reactor`, or `limit`.
    fn sleep(&self, reactor: &Arc<Reactor>, limit: Option<Duration>);
    /// Submits and reaps without blocking, and says whether anything completed.
    fn poll_events(&self) -> bool;
    /// Whether an open or a read of a file is under way, and not cancelled.
    fn has_file_operations(&self) -> bool;
    /// Ends every operation, and closes the ring. Sockets that are left can only be dropped.
    fn close(&self);
}

impl Driver {
    pub(crate) fn ring<R: Completions>(&self, set_up: fn() -> io::Result<R>) -> io::Result<Rc<R>> {
        if let Some(ring) = self.ring.get() {
            let ring: Rc<dyn Any> = Rc::<dyn Completions>::clone(ring);
            return Ok(ring.downcast().expect("there is one type of ring"));
        }
        // Only this thread may submit to the ring, so others wake it through the reactor.
        self.reactor()?;
        if self.timers.is_shared() {
            return Err(io::Error::other(
                "a pool's tasks cannot use io_uring: use `coro_core::net`",
            ));
        }
        let ring = Rc::new(set_up()?);
        self.ring.get_or_init(|| Rc::<R>::clone(&ring));
        Ok(ring)
    }

    pub(crate) fn has_ring(&self, ring: &dyn Completions) -> bool {
        self.ring.get().is_some_and(|own| core::ptr::addr_eq(Rc::as_ptr(own), ring))
    }
}
