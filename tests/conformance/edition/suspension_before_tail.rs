//! A branch that suspends and never comes back must not end the locals that the tail still needs.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Pair {
    left: Loud,
    count: usize,
}

macro_rules! log {
    () => {
        println!("logged")
    };
}

#[async_fn]
fn field_in_tail(rounds: usize) -> usize {
    let pair = Pair { left: Loud("left"), count: rounds };
    for _ in 0..pair.count {
        yield_now!();
    }
    match rounds {
        0 => return 0,
        _ => pair.left.name().len(),
    }
}

#[async_fn]
fn returns_from_branches(choice: usize) -> usize {
    let pair = Pair { left: Loud("left"), count: choice };
    if choice == 0 {
        return pair.count;
    }
    if choice == 1 {
        return await_task!(later(pair.left.name().len()));
    }
    Loud("temporary").name().len()
}

#[async_fn]
fn after_a_macro(waits: bool) -> usize {
    let kept = Loud("kept");
    log!();
    if waits {
        yield_now!();
        return kept.name().len();
    }
    Loud("temporary").name().len()
}

pub fn main() {
    run(field_in_tail(2));
    (0..3).for_each(|choice| run(returns_from_branches(choice)));
    run(after_a_macro(true));
    run(after_a_macro(false));
}
