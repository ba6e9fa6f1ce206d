//! A source's readiness, and the reactors that report it.
//!
//! On Unix there can be several. A source is registered under each scheduler where it has to wait,
//! so one that never waits costs no registration. On Windows `mio` ties a socket to one reactor,
//! and does so before the socket is shared.

use std::io;
#[cfg(unix)]
use std::os::fd::{AsFd as Source, AsRawFd, RawFd};
use std::sync::{Arc, Mutex, Weak};
use std::vec::Vec;

#[cfg(not(unix))]
use mio::event::Source;
#[cfg(unix)]
use mio::unix::SourceFd;
use mio::{Interest, Token};

use crate::driver::{Driver, Reactor, Readiness, lock};

/// Urgent data makes a read stop short, so whoever trusts a short read has to hear of it.
#[cfg(target_os = "linux")]
const INTEREST: Interest = Interest::READABLE.add(Interest::WRITABLE).add(Interest::PRIORITY);
#[cfg(not(target_os = "linux"))]
const INTEREST: Interest = Interest::READABLE.add(Interest::WRITABLE);

/// Drop it before the source is closed.
pub(super) struct Registration {
    pub(super) readiness: Arc<Readiness>,
    #[cfg(unix)]
    fd: RawFd,
    /// Weak, so that a reactor's descriptors close with its scheduler.
    tokens: Mutex<Vec<(Weak<Reactor>, Token)>>,
}

impl Registration {
    #[cfg(unix)]
    pub(super) fn new(source: &mut impl Source, readiness: Readiness) -> io::Result<Self> {
        // By the first wait there may be no descriptors left to make a reactor with. If there are
        // none now, that wait reports it.
        _ = with_reactor(|_| Ok(()));
        let fd = source.as_fd().as_raw_fd();
        Ok(Self { readiness: Arc::new(readiness), fd, tokens: Mutex::default() })
    }

    #[cfg(not(unix))]
    pub(super) fn new(source: &mut impl Source, readiness: Readiness) -> io::Result<Self> {
        let readiness = Arc::new(readiness);
        with_reactor(|reactor| {
            let token = reactor.register(source, INTEREST, &readiness)?;
            Ok(Self { readiness, tokens: Mutex::new([(Arc::downgrade(reactor), token)].into()) })
        })
    }

    /// Makes sure that the reactor of the running scheduler watches the source.
    pub(super) fn add_current_reactor(&self) -> io::Result<()> {
        with_reactor(|reactor| {
            let mut tokens = lock(&self.tokens);
            if !tokens.iter().any(|(known, _)| known.as_ptr() == Arc::as_ptr(reactor)) {
                let token = cfg_select! {
                    unix => reactor.register(&mut SourceFd(&self.fd), INTEREST, &self.readiness),
                    _ => Err(io::Error::other(
                        "on Windows a socket can wait only under the scheduler where it was made",
                    )),
                }?;
                tokens.retain(|(known, _)| known.strong_count() > 0);
                tokens.reserve_exact(1);
                tokens.push((Arc::downgrade(reactor), token));
            }
            Ok(())
        })
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        for (reactor, token) in lock(&self.tokens).drain(..) {
            let Some(reactor) = reactor.upgrade() else { continue };
            // It fails only if the system has forgotten the source. On Windows, closing is enough.
            #[cfg(unix)]
            let _ = reactor.registry.deregister(&mut SourceFd(&self.fd));
            reactor.release(token);
        }
    }
}

/// Lends the reactor of the scheduler that is running on this thread.
fn with_reactor<R>(body: impl FnOnce(&Arc<Reactor>) -> io::Result<R>) -> io::Result<R> {
    Driver::with_current(|driver| body(driver.reactor()?)).unwrap_or_else(|| {
        Err(io::Error::other(
            "`coro_core::net` was used outside a coro scheduler, where nothing would wake it; use \
             it under `coro_core::block_on` or in a task from `coro_core::spawn`",
        ))
    })
}
