//! Timers and the virtual clock, driven with native `async` so that a failure is never the macro's.

mod clock;
mod interval;
mod memory;
mod order;
mod sleep;
mod timeout;

#[expect(dead_code, reason = "the scheduler's tests use the rest")]
#[path = "../scheduler/heap.rs"]
mod heap;
#[expect(dead_code, reason = "the scheduler's tests use the rest")]
#[path = "../scheduler/support.rs"]
mod support;

use coro_core::Scheduler;
use coro_core::time::{Instant, pause};

/// Runs `test` on a scheduler of its own with a paused clock, and gives it the starting time.
fn on_virtual_clock(test: impl AsyncFnOnce(Instant)) {
    Scheduler::new().block_on(async {
        pause();
        test(Instant::now()).await
    });
}
