//! On Unix several reactors can watch one descriptor. So a source joins the reactor of each
//! scheduler under which it has to wait, and one that never waits costs no registration.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{Acquire, Release};
use std::io;
pub(in crate::net) use std::os::fd::AsFd as Watchable;
use std::os::fd::{AsRawFd, RawFd};
use std::sync::{Arc, Mutex, Weak};
use std::vec::Vec;

use mio::unix::SourceFd;
use mio::{Interest, Token};

use crate::driver::{Driver, Reactor, Readiness, lock};

/// Urgent data makes a read stop short, so whoever trusts a short read has to hear of it.
#[cfg(target_os = "linux")]
const INTEREST: Interest = Interest::READABLE.add(Interest::WRITABLE).add(Interest::PRIORITY);
#[cfg(not(target_os = "linux"))]
const INTEREST: Interest = Interest::READABLE.add(Interest::WRITABLE);

struct Link {
    /// Weak, so that a reactor's descriptors close with its scheduler.
    reactor: Weak<Reactor>,
    token: Token,
}

pub(super) struct Links {
    fd: RawFd,
    all: Mutex<Vec<Link>>,
    /// The address of one reactor in `all`, which spares the usual wait that lock.
    latest: AtomicUsize,
}

impl Links {
    pub(super) fn new(source: &mut impl Watchable, _: &Arc<Readiness>) -> io::Result<Self> {
        // By the first wait there may be no descriptors left to make a reactor with. If there are
        // none now, that wait reports it.
        Driver::with_current(|driver| _ = driver.reactor());
        let fd = source.as_fd().as_raw_fd();
        Ok(Self { fd, all: Mutex::default(), latest: AtomicUsize::new(0) })
    }

    /// Makes sure that `reactor` watches the source.
    pub(super) fn join(
        &self,
        reactor: &Arc<Reactor>,
        readiness: &Arc<Readiness>,
    ) -> io::Result<()> {
        let address = Arc::as_ptr(reactor).addr();
        if self.latest.load(Acquire) == address {
            return Ok(());
        }
        let mut all = lock(&self.all);
        if !all.iter().any(|link| link.reactor.as_ptr().addr() == address) {
            let token = reactor.register(&mut SourceFd(&self.fd), INTEREST, readiness)?;
            all.reserve_exact(1);
            all.push(Link { reactor: Arc::downgrade(reactor), token });
        }
        // In this order, since dropping a dead link frees its address for a new reactor.
        self.latest.store(address, Release);
        all.retain(|link| link.reactor.strong_count() > 0);
        Ok(())
    }
}

impl Drop for Links {
    fn drop(&mut self) {
        for link in lock(&self.all).drain(..) {
            if let Some(reactor) = link.reactor.upgrade() {
                reactor.deregister(self.fd, link.token);
            }
        }
    }
}
