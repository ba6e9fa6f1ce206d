//! A block is an operand. In edition 2021 its tail's temporary lives on through the next operand.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn initial(item: &Loud) -> Option<char> {
    yield_now!();
    item.name().chars().next()
}

#[async_fn]
fn compare() -> Option<char> {
    let larger = std::cmp::max(
        {
            let _scratch = Loud("scratch");
            await_task!(initial(&Loud("tail")))
        },
        await_task!(later(note("right operand", Some('m')))),
    );
    note("next statement", larger)
}

pub fn main() {
    run(compare());
}
