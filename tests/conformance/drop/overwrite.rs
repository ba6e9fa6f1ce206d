//! Assignment drops the old value only once the awaited new value has arrived.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn replace() {
    let mut current = Loud("first");
    current = await_task!(later(Loud("second")));
    println!("replaced");
    yield_now!();
    current.touch();
}

pub fn main() {
    sweep(replace);
}
