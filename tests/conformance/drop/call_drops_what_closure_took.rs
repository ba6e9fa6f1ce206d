//! A closure that may move its captures drops them when it is called: after its parameters, in order.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn maybe_eat(is_called: bool, is_hungry: bool) {
    let (apple, pear) = (Loud("apple"), Loud("pear"));
    await_task!(later((&apple, &pear)));
    let eat = |_: Loud, (_fork, _): (Loud, Loud)| {
        if is_hungry {
            drop((pear, apple));
        }
        Loud("crumb").name().len()
    };
    if is_called {
        note("ate", eat(Loud("plate"), (Loud("fork"), Loud("knife"))));
    }
    yield_now!();
    note("end", is_hungry);
}

pub fn main() {
    for (is_called, is_hungry) in [(false, false), (true, false), (true, true)] {
        run(maybe_eat(is_called, is_hungry));
    }
}
