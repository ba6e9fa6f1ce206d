//! Putting the thread to sleep. `thread::park` would not do: a task can use up its token.

use core::time::Duration;
use std::sync::PoisonError;

#[cfg(feature = "net")]
use super::Reactor;
use crate::shim::{Arc, Condvar, Mutex, lock};

#[derive(Default)]
struct State {
    raised: bool,
    /// Set only during a sleep there, so that waking a busy thread does not write to the reactor.
    #[cfg(feature = "net")]
    asleep_in: Option<std::sync::Arc<Reactor>>,
}

#[derive(Default)]
struct Signal {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
pub(crate) struct Parker(Arc<Signal>);

impl Parker {
    pub(crate) fn unparker(&self) -> Unparker {
        Unparker(Arc::clone(&self.0))
    }

    /// Sleeps until an unpark, which may have come already, or for `limit`. It may return sooner.
    pub(crate) fn park(&self, limit: Option<Duration>) {
        let Signal { state, changed } = &*self.0;
        let mut state = lock(state);
        if !state.raised {
            state = match limit {
                Some(Duration::ZERO) => state,
                Some(limit) => {
                    let woken = changed.wait_timeout(state, limit);
                    woken.unwrap_or_else(PoisonError::into_inner).0
                }
                None => changed.wait(state).unwrap_or_else(PoisonError::into_inner),
            };
        }
        state.raised = false;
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
        let limit = if state.raised { Some(Duration::ZERO) } else { limit };
        state.asleep_in = Some(reactor.clone());
        drop(state);
        sleep(limit);
        *lock(&self.0.state) = State::default();
    }
}

pub(crate) struct Unparker(Arc<Signal>);

impl Unparker {
    /// Ends the current park, or else the next.
    pub(crate) fn unpark(&self) {
        let mut state = lock(&self.0.state);
        state.raised = true;
        #[cfg(feature = "net")]
        if let Some(reactor) = state.asleep_in.take() {
            drop(state);
            return reactor.interrupt();
        }
        drop(state);
        self.0.changed.notify_one();
    }
}
