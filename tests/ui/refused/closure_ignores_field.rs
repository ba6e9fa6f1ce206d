//! A `move` closure only matches a field with `_`, and so does not capture it.

use coro_core::{async_fn, yield_now};

#[async_fn]
fn second(pair: (String, u32)) {
    yield_now!();
    let get = move || {
        let _ = pair.0;
        pair.1
    };
    yield_now!();
    get();
}

fn main() {}
