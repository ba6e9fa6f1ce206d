//! The driver's side of `net`: which reactor its sockets go to, and sleeping in it.

use core::cell::OnceCell;
use core::time::Duration;
use std::io;
use std::sync::Arc;

use super::{Driver, Reactor};

pub(super) enum Io {
    /// Made for the first socket, and turned by this driver.
    Own(OnceCell<Arc<Reactor>>),
    /// Turned by whoever shares it out.
    Shared(Arc<Reactor>),
}

impl Driver {
    /// A driver whose sockets go to `reactor`. Its own turns leave that alone: the caller sees to
    /// it that some thread calls [`Reactor::turn`].
    #[cfg_attr(not(feature = "threads"), expect(dead_code, reason = "only a pool shares one"))]
    pub(crate) fn with_reactor(reactor: Arc<Reactor>) -> Self {
        let mut driver = Self::new();
        driver.io = Io::Shared(reactor);
        driver
    }

    pub(crate) fn reactor(&self) -> io::Result<&Arc<Reactor>> {
        match &self.io {
            Io::Shared(reactor) => Ok(reactor),
            Io::Own(own) => match own.get() {
                Some(reactor) => Ok(reactor),
                None => Reactor::new().map(|reactor| own.get_or_init(|| Arc::new(reactor))),
            },
        }
    }

    pub(super) fn own_reactor(&self) -> Option<&Arc<Reactor>> {
        match &self.io {
            Io::Own(own) => own.get(),
            Io::Shared(_) => None,
        }
    }

    /// Sleeps until I/O, an unpark or `limit`.
    pub(super) fn sleep(&self, limit: Option<Duration>) {
        #[cfg(all(feature = "uring", target_os = "linux"))]
        if let (Some(ring), Some(reactor)) = (self.ring_in_use(), self.own_reactor()) {
            return self.parker.park_in(reactor, limit, |limit| ring.sleep(reactor, limit));
        }
        match self.own_reactor() {
            Some(reactor) => self.parker.park_in(reactor, limit, |limit| _ = reactor.turn(limit)),
            None => self.parker.park(limit),
        }
    }

    /// Takes in the I/O that is ready now, and says whether there may have been any.
    pub(super) fn glance(&self) -> bool {
        let had_events = self.own_reactor().is_some_and(|reactor| reactor.glance());
        #[cfg(all(feature = "uring", target_os = "linux"))]
        if self.ring_in_use().is_some_and(|ring| ring.glance()) {
            return true;
        }
        had_events
    }
}
