//! Where the worker that keeps the watch sleeps: in the pool's reactor, if there can be sockets.
//!
//! In both kinds, an interrupt ends the current wait, or else the next.

#[cfg(not(feature = "net"))]
pub(super) use plain::Lookout;
#[cfg(feature = "net")]
pub(super) use sockets::Lookout;

#[cfg(feature = "net")]
mod sockets {
    use core::sync::atomic::AtomicBool;
    use core::sync::atomic::Ordering::SeqCst;
    use core::time::Duration;
    use std::io;
    use std::sync::{Arc, Mutex};

    use crate::driver::{Driver, Reactor, lock};

    pub(crate) struct Lookout {
        reactor: Arc<Reactor>,
        /// Held during a turn, so that a busy worker never queues behind one that sleeps.
        turning: Mutex<()>,
        /// A glance may use up the reactor's own interrupt, but leaves this.
        is_interrupted: AtomicBool,
    }

    impl Lookout {
        pub(crate) fn new() -> io::Result<Self> {
            let (turning, is_interrupted) = Default::default();
            Ok(Self { reactor: Arc::new(Reactor::new()?), turning, is_interrupted })
        }

        /// A driver for one worker.
        pub(crate) fn driver(&self) -> Driver {
            Driver::with_reactor(Arc::clone(&self.reactor))
        }

        pub(crate) fn wait(&self, limit: Option<Duration>) {
            let _turning = lock(&self.turning);
            if !self.is_interrupted.swap(false, SeqCst) {
                self.reactor.turn(limit);
            }
        }

        pub(crate) fn interrupt(&self) {
            self.is_interrupted.store(true, SeqCst);
            self.reactor.interrupt();
        }

        /// Takes in the I/O that is ready now, unless another worker is seeing to it.
        pub(crate) fn glance(&self) {
            if let Ok(_turning) = self.turning.try_lock() {
                self.reactor.glance();
            }
        }
    }
}

#[cfg(not(feature = "net"))]
mod plain {
    use core::time::Duration;
    use std::io;

    use crate::driver::{Driver, Parker};

    pub(crate) struct Lookout(Parker);

    impl Lookout {
        pub(crate) fn new() -> io::Result<Self> {
            Ok(Self(Parker::default()))
        }

        pub(crate) fn driver(&self) -> Driver {
            Driver::new()
        }

        pub(crate) fn wait(&self, limit: Option<Duration>) {
            self.0.park(limit);
        }

        pub(crate) fn interrupt(&self) {
            self.0.unparker().unpark();
        }

        pub(crate) fn glance(&self) {}
    }
}
