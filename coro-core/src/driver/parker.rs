//! Putting the thread to sleep. `thread::park` would not do: a task can use up its token.

use core::time::Duration;
use std::sync::PoisonError;

#[cfg(feature = "net")]
use super::Reactor;
use crate::shim::{Arc, Condvar, Mutex, lock};

#[derive(Default)]
struct State {
    notified: bool,
    /// How many [`ClockHold`]s there are.
    holds: usize,
    /// Set only during a sleep there, so that waking a busy thread does not write to the reactor.
    #[cfg(feature = "net")]
    asleep_in: Option<std::sync::Arc<Reactor>>,
}

#[derive(Default)]
struct Inner {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
pub(crate) struct Parker(Arc<Inner>);

impl Parker {
    pub(crate) fn unparker(&self) -> Unparker {
        Unparker(Arc::clone(&self.0))
    }

    /// Whether a hold is left, or an unpark has come whose wakes the scheduler may not have read.
    pub(super) fn expects_wake(&self) -> bool {
        let state = lock(&self.0.state);
        state.holds > 0 || state.notified
    }

    /// Sleeps until an unpark, which may have come already, or for `limit`. It may return sooner.
    pub(crate) fn park(&self, limit: Option<Duration>) {
        let Inner { state, changed } = &*self.0;
        let mut state = lock(state);
        if !state.notified {
            state = match limit {
                Some(Duration::ZERO) => state,
                Some(limit) => {
                    let woken = changed.wait_timeout(state, limit);
                    woken.unwrap_or_else(PoisonError::into_inner).0
                }
                None => changed.wait(state).unwrap_or_else(PoisonError::into_inner),
            };
        }
        state.notified = false;
    }

    /// Like [`park`](Self::park), but `sleep` does the sleeping, for the limit that it is given.
    /// It must end when `reactor` is interrupted.
    #[cfg(feature = "net")]
    pub(super) fn park_in(
        &self,
        reactor: &std::sync::Arc<Reactor>,
        limit: Option<Duration>,
        sleep: impl FnOnce(Option<Duration>),
    ) {
        let mut state = lock(&self.0.state);
        let limit = if state.notified { Some(Duration::ZERO) } else { limit };
        state.asleep_in = Some(reactor.clone());
        drop(state);
        sleep(limit);
        let mut state = lock(&self.0.state);
        (state.notified, state.asleep_in) = (false, None);
    }
}

pub(crate) struct Unparker(Arc<Inner>);

impl Unparker {
    /// Ends the current park, or else the next.
    pub(crate) fn unpark(&self) {
        self.unpark_releasing(0);
    }

    /// Both under one lock, so that a driver which sees a hold gone sees its unpark too.
    fn unpark_releasing(&self, holds: usize) {
        let mut state = lock(&self.0.state);
        state.holds -= holds;
        state.notified = true;
        #[cfg(feature = "net")]
        if let Some(reactor) = state.asleep_in.take() {
            drop(state);
            return reactor.interrupt();
        }
        drop(state);
        self.0.changed.notify_one();
    }
}

/// Keeps a paused clock from jumping while another thread works for the scheduler. Any thread may
/// drop it, after the wake that the clock is to wait for.
#[cfg(feature = "blocking")]
pub(crate) struct ClockHold(Unparker);

#[cfg(feature = "blocking")]
impl ClockHold {
    pub(super) fn new(parker: &Parker) -> Self {
        lock(&parker.0.state).holds += 1;
        Self(parker.unparker())
    }
}

#[cfg(feature = "blocking")]
impl Drop for ClockHold {
    fn drop(&mut self) {
        self.0.unpark_releasing(1);
    }
}
