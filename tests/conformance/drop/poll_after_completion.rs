//! Everything is dropped by the finishing poll, and one more poll panics.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn once(_param: Loud) -> u32 {
    let _local = Loud("local");
    yield_now!();
    note("result", 1)
}

pub fn main() {
    let mut future = Box::pin(once(Loud("param")));
    while poll_once(future.as_mut()).is_pending() {}
    println!("polling again panics: {}", panics(|| poll_once(future.as_mut())));
    drop(future);
    println!("gone");
}
