//! The machine would reach these parts through the user's `Deref` otherwise than Rust does.

use coro_core::{async_fn, yield_now};
use std::ops::{Deref, DerefMut};

struct Inner<'a> {
    log: &'a mut Vec<u8>,
    name: String,
}

struct Tracked<'a> {
    inner: Inner<'a>,
    token: Box<dyn Send>,
}

impl<'a> Deref for Tracked<'a> {
    type Target = Inner<'a>;

    fn deref(&self) -> &Inner<'a> {
        &self.inner
    }
}

impl<'a> DerefMut for Tracked<'a> {
    fn deref_mut(&mut self) -> &mut Inner<'a> {
        &mut self.inner
    }
}

#[async_fn]
fn reborrowed(mut tracked: Tracked<'_>) {
    yield_now!();
    Vec::clear(tracked.log);
    yield_now!();
}

#[async_fn]
fn assigned(mut tracked: Tracked<'_>, is_done: bool) {
    yield_now!();
    if is_done {
        let Tracked { token: _token, .. } = tracked;
    } else {
        tracked.name = String::new();
    }
}

fn main() {}
