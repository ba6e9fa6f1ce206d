//! These assignments move nothing, although their left sides are spelled like places.

use coro_core::{async_fn, await_task, yield_now};

struct Unit;

macro_rules! nothing {
    () => {
        _
    };
}

#[async_fn]
fn unit_struct() {
    Unit = await_task!(async { Unit });
}

#[async_fn]
fn macro_call(text: String) {
    yield_now!();
    nothing!() = text;
}

fn main() {}
