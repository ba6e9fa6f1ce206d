//! A macro before a suspension may declare nothing that is needed after it.

use coro_core::{async_fn, yield_now};

struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {}
}

macro_rules! enter {
    () => {
        let _guard = Guard;
    };
}

macro_rules! bump {
    ($name:ident) => {
        let $name = $name + 1;
    };
}

#[async_fn]
fn holds_a_guard() {
    enter!();
    yield_now!();
}

#[async_fn]
fn hides_a_local(count: u8) -> u8 {
    bump!(count);
    yield_now!();
    count
}

fn main() {}
