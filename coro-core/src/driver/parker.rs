//! Putting the thread to sleep. `thread::park` would not do: a task can use up its token.

use core::time::Duration;
use std::sync::PoisonError;

use crate::shim::{Arc, Condvar, Mutex, lock};

#[derive(Default)]
struct Signal {
    raised: Mutex<bool>,
    changed: Condvar,
}

#[derive(Default)]
pub(super) struct Parker(Arc<Signal>);

impl Parker {
    pub(super) fn unparker(&self) -> Unparker {
        Unparker(Arc::clone(&self.0))
    }

    /// Sleeps until an unpark, which may have come already, or for `limit`. It may return sooner.
    pub(super) fn park(&self, limit: Option<Duration>) {
        let Signal { raised, changed } = &*self.0;
        let mut raised = lock(raised);
        if !*raised {
            raised = match limit {
                Some(Duration::ZERO) => raised,
                Some(limit) => {
                    let woken = changed.wait_timeout(raised, limit);
                    woken.unwrap_or_else(PoisonError::into_inner).0
                }
                None => changed.wait(raised).unwrap_or_else(PoisonError::into_inner),
            };
        }
        *raised = false;
    }
}

pub(crate) struct Unparker(Arc<Signal>);

impl Unparker {
    /// Ends the current park, or else the next.
    pub(crate) fn unpark(&self) {
        *lock(&self.0.raised) = true;
        self.0.changed.notify_one();
    }
}
