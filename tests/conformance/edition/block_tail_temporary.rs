//! The temporary of a tail drops before the block's locals in edition 2024, and after them in 2021.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn measure(_ticket: Loud) -> bool {
    let _outer = Loud("outer");
    let plain = {
        let _first = Loud("first");
        Loud("tail of a plain block").name().len()
    };
    let resumed = {
        let _second = Loud("second");
        yield_now!();
        Loud("tail after a suspension").name().len()
    };
    yield_now!();
    Loud("tail of the body").name().len() > plain.min(resumed)
}

pub fn main() {
    run(measure(Loud("ticket")));
}
