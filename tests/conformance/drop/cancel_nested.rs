//! Cancelling at every point drops the innermost child first, then each parent's locals.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn leaf(_param: Loud) {
    let _local = Loud("leaf local");
    yield_now!();
}

#[async_fn]
fn middle() {
    let _before = Loud("middle before");
    await_task!(leaf(Loud("leaf param")));
    let _after = Loud("middle after");
    yield_now!();
}

#[async_fn]
fn root() {
    let _local = Loud("root");
    await_task!(middle());
    yield_now!();
}

pub fn main() {
    sweep(root);
}
