//! Our own macros are known by the name that the crate has in `Cargo.toml`.

use super::async_fn;
use crate::support::*;

#[async_fn]
fn both(coro: u8) -> (u8, serde_json::Value) {
    let first =
        coro::select! { biased; number = later(coro) => { log::debug!("{number}"); number } };
    coro::join!(later(first), later(serde_json::json!([first])))
}

pub fn main() {
    run(both(1));
}
