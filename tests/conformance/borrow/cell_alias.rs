//! A write through one shared reference to a local `Cell` is seen through the others.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::cell::Cell;

#[async_fn]
fn tick(clock: &Cell<u32>) {
    yield_now!();
    clock.set(clock.get() + 1);
}

#[async_fn]
fn parent() -> (u32, u32) {
    let clock = Cell::new(0);
    let alias = &clock;
    await_task!(tick(alias));
    clock.set(clock.get() * 10);
    await_task!(tick(&clock));
    (clock.get(), alias.get())
}

pub fn main() {
    run(parent());
}
