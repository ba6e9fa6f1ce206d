//! `map_err` and `ok` consume a local `Result` before a suspension.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn convert(input: Result<Loud, Loud>) -> bool {
    let renamed = input.map_err(|error| error.name());
    yield_now!();
    let value = renamed.ok();
    yield_now!();
    value.is_some()
}

pub fn main() {
    run(convert(Ok(Loud("value"))));
    run(convert(Err(Loud("error"))));
}
