//! Natively the expected type makes `keep` take a pointer. The machine's would take a reference, for `'static`.

use coro_core::{async_fn, yield_now};

struct Keeper(String);

impl Keeper {
    fn keep<T: 'static>(&self, value: T) -> T {
        value
    }
}

#[async_fn]
fn address(keeper: Keeper, text: String) {
    yield_now!();
    let _pointer: *const String = keeper.keep(&text);
}

fn main() {}
