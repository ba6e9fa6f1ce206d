//! `&&` and `||` do not reach a suspension on the side they skip.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn ask(label: &'static str, answer: bool) -> bool {
    yield_now!();
    note(label, answer)
}

#[async_fn]
fn decide(a: bool, b: bool) -> bool {
    a && await_task!(ask("b", b)) || !await_task!(ask("c", a)) && note("d", b)
}

pub fn main() {
    for (a, b) in [(true, true), (true, false), (false, true)] {
        run(decide(a, b));
    }
}
