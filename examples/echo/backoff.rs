//! What an accept loop does about an error.

use std::io::{self, ErrorKind};

use coro_core::time::{Duration, Instant, sleep};
use coro_core::{async_fn, await_task};

const PAUSE: Duration = Duration::from_millis(50);
const BETWEEN_REPORTS: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Backoff {
    reported: Option<Instant>,
}

impl Backoff {
    /// Without descriptors or memory, the client stays queued and the next accept fails at once.
    /// Only a pause keeps the loop from spinning until another connection ends.
    #[async_fn]
    pub fn after(&mut self, error: io::Error) {
        // This one concerns a single client, who has left the queue.
        if error.kind() == ErrorKind::ConnectionAborted {
            return;
        }
        if self.reported.is_none_or(|reported| reported.elapsed() >= BETWEEN_REPORTS) {
            self.reported = Some(Instant::now());
            crate::log(&format!("cannot accept: {error}; still trying"));
        }
        await_task!(sleep(PAUSE));
    }
}
