//! A field leaves a lent local after the last suspension. The rest drops after the newer locals.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Kit {
    map: Loud,
    rope: Loud,
    lamp: Loud,
}

#[async_fn]
fn unpack() -> Loud {
    let _older = Loud("older");
    let kit = Kit { map: Loud("map"), rope: Loud("rope"), lamp: Loud("lamp") };
    let _newer = Loud("newer");
    await_task!(later(&kit)).map.touch();
    let _newest = Loud("newest");
    let rope = kit.rope;
    rope.touch();
    kit.lamp
}

#[async_fn]
fn never_lent<T>(pair: (T, T)) -> T {
    let _newer = Loud("newer");
    yield_now!();
    let _newest = Loud("newest");
    pair.1
}

pub fn main() {
    run(unpack());
    run(never_lent((Loud("left"), Loud("right"))));
}
