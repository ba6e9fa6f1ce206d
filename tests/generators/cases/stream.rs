//! A stream awaits and yields in any order. A yield wakes nobody, and after the end comes `None`.

use super::{async_fn, await_task, yield_now, yield_value};
use crate::drive::*;
use crate::support::*;

#[async_fn(yields = &'static str)]
fn names(parameter: Loud) {
    let local = Loud("local");
    let borrowed = &local;
    yield_value!(parameter.name());
    yield_now!();
    yield_value!(await_task!(later(Loud("awaited"))).name());
    await_task!(later(yield_value!(borrowed.name())));
}

#[async_fn(yields = Loud, unpin)]
fn until_empty(items: Vec<Loud>) {
    for item in items {
        if item.0.is_empty() {
            return;
        }
        yield_now!();
        yield_value!(item);
    }
}

pub fn main() {
    poll_all(names(Loud("parameter")));
    poll_all(until_empty(vec![Loud("a"), Loud(""), Loud("b")]));
}
