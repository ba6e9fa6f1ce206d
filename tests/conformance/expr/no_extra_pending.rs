//! Awaiting adds no `Pending` and no wake of its own.

use super::{async_fn, await_task};
use crate::support::*;
use std::future::{pending, ready};

#[async_fn]
fn immediate() -> u32 {
    await_task!(ready(1))
}

#[async_fn]
fn stuck() {
    println!("{}", await_task!(immediate()) + await_task!(ready(2)));
    await_task!(pending::<()>());
    println!("unreachable");
}

pub fn main() {
    poll_then_drop(stuck(), 3);
}
