//! Keeping a paused clock from jumping while another thread works for the scheduler.

use core::cell::{Cell, OnceCell};
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::{Acquire, Release};
use std::sync::Arc;

use super::{Driver, Unparker};

#[derive(Default)]
pub(super) struct Holds {
    /// Those that the driver has not yet seen to end.
    open: Cell<u64>,
    releases: OnceCell<Arc<Releases>>,
}

struct Releases {
    unseen: AtomicU64,
    unparker: Unparker,
}

/// Any thread may drop it, after the wake that the clock is to wait for.
pub(crate) struct ClockHold(Arc<Releases>);

impl Drop for ClockHold {
    fn drop(&mut self) {
        self.0.unseen.fetch_add(1, Release);
        self.0.unparker.unpark();
    }
}

impl Driver {
    /// `None` on a pool's worker, whose clock cannot be paused.
    pub(crate) fn hold_clock(&self) -> Option<ClockHold> {
        #[cfg(feature = "threads")]
        if self.timers.shared.is_some() {
            return None;
        }
        let new = || Arc::new(Releases { unseen: AtomicU64::new(0), unparker: self.unparker() });
        self.holds.open.update(|open| open + 1);
        Some(ClockHold(Arc::clone(self.holds.releases.get_or_init(new))))
    }

    /// Sleeps in place of a jump, if the clock is held. `false` means that it may jump.
    pub(super) fn wait_for_holds(&self) -> bool {
        let Holds { open, releases } = &self.holds;
        let Some(releases) = releases.get().filter(|_| open.get() > 0) else { return false };
        match releases.unseen.swap(0, Acquire) {
            0 => self.sleep(None),
            // No jump yet: the scheduler may not have read the wakes that came with these.
            ended => open.update(|open| open - ended),
        }
        true
    }
}
