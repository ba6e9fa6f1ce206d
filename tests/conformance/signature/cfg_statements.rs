//! `#[cfg]` removes statements, suspensions and bindings included.

#![allow(clippy::non_minimal_cfg, reason = "the case needs a `cfg` that is always true")]

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn configured() -> u32 {
    let n = 1;
    #[cfg(any())]
    let n = await_task!(does_not_exist());
    #[cfg(any())]
    yield_now!();
    #[cfg(all())]
    let extra = await_task!(later(10));
    #[cfg(any())]
    {
        yield_now!();
        missing();
    }
    #[cfg(all())]
    yield_now!();
    n + extra
}

pub fn main() {
    run(configured());
}
