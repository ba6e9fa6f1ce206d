//! A raw pointer to a local sees every later assignment, on either side of a suspension.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn watch() -> [(i16, bool); 2] {
    let mut level = (-3, false);
    let probe: *const (i16, bool) = &raw const level;
    level = (12, true);
    await_task!(later(()));
    // SAFETY: `level` is in scope, and nothing borrows it.
    let first = unsafe { probe.read() };
    level.0 = 40;
    yield_now!();
    // SAFETY: As above.
    [first, unsafe { probe.read() }]
}

pub fn main() {
    run(watch());
}
