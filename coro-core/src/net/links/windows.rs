//! On Windows `mio` ties a socket to one reactor, and does so before the socket is shared.

use std::io;
use std::sync::{Arc, Weak};

pub(in crate::net) use mio::event::Source as Watchable;
use mio::{Interest, Token};

use super::with_reactor;
use crate::driver::{Reactor, Readiness};

pub(super) struct Links {
    reactor: Weak<Reactor>,
    token: Token,
}

impl Links {
    pub(super) fn new(source: &mut impl Watchable, readiness: &Arc<Readiness>) -> io::Result<Self> {
        with_reactor(|reactor| {
            let interest = Interest::READABLE | Interest::WRITABLE;
            let token = reactor.register(source, interest, readiness)?;
            Ok(Self { reactor: Arc::downgrade(reactor), token })
        })
    }

    /// Makes sure that `reactor` watches the source.
    pub(super) fn join(&self, reactor: &Arc<Reactor>, _: &Arc<Readiness>) -> io::Result<()> {
        if self.reactor.as_ptr() == Arc::as_ptr(reactor) {
            return Ok(());
        }
        Err(io::Error::other(
            "on Windows a socket can wait only under the scheduler where it was made",
        ))
    }
}

impl Drop for Links {
    fn drop(&mut self) {
        // `mio` cancels its watch as the socket is dropped.
        if let Some(reactor) = self.reactor.upgrade() {
            reactor.release(self.token);
        }
    }
}
