//! Temporaries in a tail expression drop before the block's locals, as in edition 2024.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn length(item: &Loud) -> usize {
    yield_now!();
    item.name().len()
}

#[async_fn]
fn tail(_param: Loud) -> usize {
    let _local = Loud("local");
    let n = {
        let _inner = Loud("inner");
        await_task!(length(&Loud("block tail")))
    };
    n + await_task!(length(&Loud("body tail")))
}

pub fn main() {
    sweep(|| tail(Loud("param")));
}
