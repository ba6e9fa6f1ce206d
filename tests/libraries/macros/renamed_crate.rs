//! Our own macros are known by the name that the crate has in `Cargo.toml`.

use super::async_fn;
use crate::support::*;

#[async_fn]
fn both(coro: u8) -> (u8, u8) {
    let first = coro::select! { biased; number = later(coro) => number };
    coro::join!(later(first), later(2))
}

pub fn main() {
    run(both(1));
}
