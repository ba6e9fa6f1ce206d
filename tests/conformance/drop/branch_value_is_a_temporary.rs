//! What a pattern leaves of a branch's value drops at the end of the `let`.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn pick(wait: bool) {
    let (kept, _) = if wait {
        yield_now!();
        (Loud("kept"), Loud("left"))
    } else {
        (Loud("kept early"), Loud("left early"))
    };
    println!("bound");
    kept.touch();
}

pub fn main() {
    sweep(|| pick(true));
    sweep(|| pick(false));
}
