//! Sleeping until a socket is ready: epoll, kqueue or Windows' equivalent, through `mio`.
//!
//! The system knows each source by a number, its token. A turn asks which tokens have news, finds
//! the [`Readiness`] of each, and calls the wakers that were left there.

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;
use core::task::Waker;
use core::time::Duration;
use std::io;
use std::sync::{Arc, Mutex};
use std::vec::Vec;

use mio::event::Source;
use mio::{Events, Interest, Registry, Token};
use slab::Slab;

use super::readiness::vacate;
use super::{Readiness, lock};

/// No slab grows this far.
const INTERRUPT: Token = Token(usize::MAX);
/// Any more stay with the system until the next turn.
const EVENTS_PER_TURN: usize = 1024;

pub(crate) struct Reactor {
    /// Held for a whole turn, sleep included.
    poller: Mutex<Poller>,
    /// A second handle on the poller, so that a source can come or go during another thread's turn.
    registry: Registry,
    interrupter: mio::Waker,
    /// By token. A late event may reach the next holder of its token, who merely tries in vain.
    sources: Mutex<Slab<Arc<Readiness>>>,
    has_sources: AtomicBool,
}

struct Poller {
    poll: mio::Poll,
    events: Events,
    /// Empty between turns. It is kept for its room.
    due: Vec<Waker>,
}

impl Reactor {
    pub(crate) fn new() -> io::Result<Self> {
        let poll = mio::Poll::new()?;
        let events = Events::with_capacity(EVENTS_PER_TURN);
        Ok(Self {
            registry: poll.registry().try_clone()?,
            interrupter: mio::Waker::new(poll.registry(), INTERRUPT)?,
            poller: Mutex::new(Poller { poll, events, due: Vec::new() }),
            sources: Mutex::default(),
            has_sources: AtomicBool::new(false),
        })
    }

    /// Sleeps until an event, an interrupt or `limit`, and wakes those who wait for the events.
    /// `false` means that nothing had happened. A second caller waits for the first to finish.
    pub(crate) fn turn(&self, limit: Option<Duration>) -> bool {
        let Poller { poll, events, due } = &mut *lock(&self.poller);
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
                readiness.record(event, due);
            }
        }
        // A waker may drop a socket, which needs this lock.
        drop(sources);
        wake_all(due);
        true
    }

    /// A turn that does not sleep, and costs no system call if there is nothing to watch.
    pub(crate) fn glance(&self) -> bool {
        self.has_sources.load(Relaxed) && self.turn(Some(Duration::ZERO))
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
        let token = {
            let mut sources = lock(&self.sources);
            self.has_sources.store(true, Relaxed);
            Token(sources.insert(Arc::clone(readiness)))
        };
        self.registry.register(source, token, interest).inspect_err(|_| self.release(token))?;
        Ok(token)
    }

    #[cfg(unix)]
    pub(crate) fn deregister(&self, fd: std::os::fd::RawFd, token: Token) {
        // It fails only if the system has forgotten the source already.
        _ = self.registry.deregister(&mut mio::unix::SourceFd(&fd));
        self.release(token);
    }

    pub(crate) fn release(&self, token: Token) {
        let mut sources = lock(&self.sources);
        // The caller holds the readiness too, so no waker is dropped under the lock.
        vacate(&mut sources, token.0);
        self.has_sources.store(!sources.is_empty(), Relaxed);
    }
}

impl Drop for Reactor {
    fn drop(&mut self) {
        // A wait that has moved elsewhere has to be polled again to find its new reactor.
        let mut due = Vec::new();
        for (_, readiness) in &*lock(&self.sources) {
            readiness.dismiss(&mut due);
        }
        wake_all(&mut due);
    }
}

#[cfg(unix)]
impl std::os::fd::AsRawFd for Reactor {
    /// A descriptor that is readable whenever a turn would find something.
    fn as_raw_fd(&self) -> std::os::fd::RawFd {
        self.registry.as_raw_fd()
    }
}

fn wake_all(due: &mut Vec<Waker>) {
    for waker in due.drain(..) {
        // One bad waker must not cost the rest their wakes.
        crate::contain::contain_panic(|| waker.wake());
    }
}
