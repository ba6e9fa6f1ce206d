//! Where the sleeping worker that drives timers and I/O parks: in the pool's reactor, if there can
//! be sockets. Either way, an unpark ends the current park, or else the next.

use core::time::Duration;
use std::io;
#[cfg(feature = "net")]
use std::sync::{Arc, Mutex, atomic::AtomicBool, atomic::Ordering::SeqCst};

use crate::driver::{self, Driver};

#[cfg(feature = "net")]
pub(super) struct IoParker {
    reactor: Arc<driver::Reactor>,
    /// Held during a turn, so that a busy worker never queues behind one that sleeps.
    turning: Mutex<()>,
    /// `poll_io` may use up the reactor's own interrupt, but leaves this.
    is_unparked: AtomicBool,
}

#[cfg(feature = "net")]
impl IoParker {
    pub(super) fn new() -> io::Result<Self> {
        let (turning, is_unparked) = Default::default();
        Ok(Self { reactor: Arc::new(driver::Reactor::new()?), turning, is_unparked })
    }

    /// A driver for one worker.
    pub(super) fn driver(&self) -> Driver {
        Driver::with_reactor(Arc::clone(&self.reactor))
    }

    pub(super) fn park(&self, limit: Option<Duration>) {
        let _turning = driver::lock(&self.turning);
        if !self.is_unparked.swap(false, SeqCst) {
            self.reactor.turn(limit);
        }
    }

    pub(super) fn unpark(&self) {
        self.is_unparked.store(true, SeqCst);
        self.reactor.interrupt();
    }

    /// Takes in the I/O that is ready now, unless another worker is seeing to it.
    pub(super) fn poll_io(&self) {
        if let Ok(_turning) = self.turning.try_lock() {
            self.reactor.poll_events();
        }
    }
}

#[cfg(not(feature = "net"))]
pub(super) struct IoParker(driver::Parker);

#[cfg(not(feature = "net"))]
impl IoParker {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self(driver::Parker::default()))
    }

    pub(super) fn driver(&self) -> Driver {
        Driver::new()
    }

    pub(super) fn park(&self, limit: Option<Duration>) {
        self.0.park(limit);
    }

    pub(super) fn unpark(&self) {
        self.0.unparker().unpark();
    }

    pub(super) fn poll_io(&self) {}
}
