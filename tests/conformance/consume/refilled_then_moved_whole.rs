//! A field moves out and is replaced, and then the whole value moves.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[derive(Debug)]
struct Lamp {
    bulb: Loud,
    shade: Loud,
}

#[async_fn]
fn repair(mut lamp: Lamp, is_broken: bool) -> Lamp {
    await_task!(later(&lamp));
    if is_broken {
        drop(lamp.bulb);
    }
    lamp.bulb = Loud("new bulb");
    lamp.shade = note("dusted", lamp.shade);
    lamp
}

#[async_fn]
fn sort() {
    let parts = (Loud("first"), Loud("second"));
    yield_now!();
    let (_first, _) = parts;
    parts.1.touch();
}

pub fn main() {
    for is_broken in [false, true] {
        run(repair(Lamp { bulb: Loud("bulb"), shade: Loud("shade") }, is_broken));
    }
    run(sort());
}
