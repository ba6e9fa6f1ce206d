//! A local moved before a suspension may not be used after it.
//! Native error: E0382

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, yield_now};
use support::*;

#[async_fn]
fn reuse(give: bool) {
    let item = Loud("item");
    if give {
        drop(item);
    }
    yield_now!();
    item.touch();
}

fn main() {
    run(reuse(false));
}
