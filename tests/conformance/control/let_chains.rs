//! A let chain stops at the first failing link and keeps its earlier bindings.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn both(a: Option<u32>, b: Option<u32>) -> u32 {
    if let Some(x) = a
        && x > 1
        && let Some(y) = await_task!(later(b))
        && x < y
    {
        yield_now!();
        x * y
    } else {
        0
    }
}

pub fn main() {
    run(both(None, Some(3)));
    run(both(Some(1), Some(3)));
    run(both(Some(2), None));
    run(both(Some(2), Some(3)));
}
