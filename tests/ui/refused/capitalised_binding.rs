//! A capitalised name in a pattern is taken for a constant, and that is checked.

use coro_core::{async_fn, yield_now};

#[allow(non_snake_case)]
#[async_fn]
fn hold(pair: (String, u32)) {
    let (Name, _) = pair;
    yield_now!();
}

fn main() {}
