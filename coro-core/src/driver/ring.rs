//! The driver's side of `uring`: its ring is set up for the first socket, and closed with it.

use core::any::Any;
use core::cell::OnceCell;
use core::time::Duration;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use super::{Driver, Reactor};

/// All that the driver knows of a ring.
pub(crate) trait Completions: Any {
    fn sleep(&self, reactor: &Arc<Reactor>, limit: Option<Duration>);
    fn glance(&self) -> bool;
    fn close(&self);
}

#[derive(Default)]
pub(super) struct LazyRing(OnceCell<Rc<dyn Completions>>);

impl Drop for LazyRing {
    fn drop(&mut self) {
        // A socket may outlive the scheduler, and keep the `Rc`.
        if let Some(ring) = self.0.get() {
            ring.close();
        }
    }
}

impl Driver {
    pub(crate) fn ring<R: Completions>(&self, set_up: fn() -> io::Result<R>) -> io::Result<Rc<R>> {
        if let Some(ring) = self.ring.0.get() {
            let ring: Rc<dyn Any> = Rc::<dyn Completions>::clone(ring);
            return Ok(ring.downcast().expect("there is one type of ring"));
        }
        // Only this thread may submit to the ring, so others wake it through the reactor.
        self.reactor()?;
        if self.own_reactor().is_none() {
            return Err(io::Error::other(
                "a pool's tasks cannot use io_uring: use `coro_core::net`",
            ));
        }
        let ring = Rc::new(set_up()?);
        self.ring.0.get_or_init(|| Rc::<R>::clone(&ring));
        Ok(ring)
    }

    pub(crate) fn ring_in_use(&self) -> Option<&dyn Completions> {
        self.ring.0.get().map(Rc::as_ref)
    }
}
