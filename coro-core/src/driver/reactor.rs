//! Sleeping until a socket is ready: epoll, kqueue or Windows' equivalent, through `mio`.
//!
//! The system knows each source by a number, its token. A turn asks which tokens have events, finds
//! the [`Readiness`] of each, and calls the wakers that were left there.

use core::task::Waker;
use core::time::Duration;
use std::io;
use std::sync::{Arc, Mutex};
use std::vec::Vec;

use mio::event::Source;
use mio::{Events, Interest, Registry, Token};
use slab::Slab;

use super::waiters::remove_and_shrink;
use super::{Driver, Readiness, lock, wake_all};

/// No slab grows this far.
const INTERRUPT: Token = Token(usize::MAX);
/// Any more stay with the system until the next turn.
const EVENTS_PER_TURN: usize = 1024;

pub(crate) struct Reactor {
    /// Held for a whole turn, sleep included.
    poller: Mutex<Poller>,
    /// A second handle on the poller, so that a source can come or go during another thread's turn.
    pub(crate) registry: Registry,
    interrupter: mio::Waker,
    /// By token. A late event may reach the next holder of its token, who merely tries in vain.
    sources: Mutex<Slab<Arc<Readiness>>>,
}

struct Poller {
    poll: mio::Poll,
    events: Events,
    /// Empty between turns. It is kept for its capacity.
    woken: Vec<Waker>,
}

impl Reactor {
    pub(crate) fn new() -> io::Result<Self> {
        let poll = mio::Poll::new()?;
        let events = Events::with_capacity(EVENTS_PER_TURN);
        Ok(Self {
            registry: poll.registry().try_clone()?,
            interrupter: mio::Waker::new(poll.registry(), INTERRUPT)?,
            poller: Mutex::new(Poller { poll, events, woken: Vec::new() }),
            sources: Mutex::default(),
        })
    }

    /// Sleeps until an event, an interrupt or `limit`, and wakes those who wait for the events.
    /// `false` means that nothing had happened. A second caller waits for the first to finish.
    pub(crate) fn turn(&self, limit: Option<Duration>) -> bool {
        let Poller { poll, events, woken } = &mut *lock(&self.poller);
        match poll.poll(events, limit) {
            Ok(()) if events.is_empty() => return false,
            Ok(()) => {}
            // A signal. The caller works out a new limit and comes back.
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return true,
            Err(error) => panic!("the system refused to wait for I/O: {error}"),
        }
        let sources = lock(&self.sources);
        for event in &*events {
            if let Some(readiness) = sources.get(event.token().0) {
                readiness.record(event, woken);
            }
        }
        // A waker may drop a socket, which needs this lock.
        drop(sources);
        wake_all(woken);
        true
    }

    /// A turn that does not sleep, and costs no system call if there is nothing to watch.
    pub(crate) fn poll_events(&self) -> bool {
        let has_sources = !lock(&self.sources).is_empty();
        has_sources && self.turn(Some(Duration::ZERO))
    }

    /// Ends the current turn, or else the next.
    pub(crate) fn interrupt(&self) {
        self.interrupter.wake().expect("the system refused to wake a sleeping reactor");
    }

    /// From now on, events of `source` are recorded in `readiness`. If it is ready already, that
    /// counts as an event.
    pub(crate) fn register(
        &self,
        source: &mut impl Source,
        interest: Interest,
        readiness: &Arc<Readiness>,
    ) -> io::Result<Token> {
        let token = Token(lock(&self.sources).insert(Arc::clone(readiness)));
        self.registry.register(source, token, interest).inspect_err(|_| self.release(token))?;
        Ok(token)
    }

    pub(crate) fn release(&self, token: Token) {
        // The caller holds the readiness too, so no waker is dropped under the lock.
        remove_and_shrink(&mut lock(&self.sources), token.0);
    }
}

impl Driver {
    /// A driver whose sockets go to `reactor`. It is never turned: the caller sees to it that some
    /// thread calls [`Reactor::turn`].
    #[cfg(feature = "threads")]
    pub(crate) fn with_reactor(reactor: Arc<Reactor>) -> Self {
        let mut driver = Self::new();
        driver.reactor = reactor.into();
        driver
    }

    pub(crate) fn reactor(&self) -> io::Result<&Arc<Reactor>> {
        match self.reactor.get() {
            Some(reactor) => Ok(reactor),
            None => Reactor::new().map(|reactor| self.reactor.get_or_init(|| Arc::new(reactor))),
        }
    }
}

impl Drop for Reactor {
    fn drop(&mut self) {
        // A wait that has moved elsewhere has to be polled again to find its new reactor.
        let mut woken = Vec::new();
        for (_, readiness) in &*lock(&self.sources) {
            readiness.waiters.iter().for_each(|waiters| waiters.take_wakers(&mut woken));
        }
        wake_all(&mut woken);
    }
}
