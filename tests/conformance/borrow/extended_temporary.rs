//! A temporary whose life a `let` extends lasts to the end of the block.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Holder<'a> {
    item: &'a Loud,
}

#[async_fn]
fn hold() {
    let direct = &Loud("direct");
    let holder = Holder { item: &Loud("field") };
    let awaited = &await_task!(later(Loud("awaited")));
    yield_now!();
    direct.touch();
    holder.item.touch();
    awaited.touch();
    yield_now!();
}

pub fn main() {
    run(hold());
}
