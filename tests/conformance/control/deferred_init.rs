//! `let x;` is initialised after a suspension, differently on each branch.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn choose(fast: bool) -> String {
    let route;
    let cost: u32;
    yield_now!();
    if fast {
        route = String::from("air");
        yield_now!();
        cost = 9;
    } else {
        cost = await_task!(later(2));
        route = String::from("sea");
    }
    yield_now!();
    format!("{} {}", route, cost)
}

pub fn main() {
    run(choose(true));
    run(choose(false));
}
