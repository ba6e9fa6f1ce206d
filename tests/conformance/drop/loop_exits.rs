//! `continue`, `break` and `return` drop the scopes they leave, including the iterator.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn walk(stop: &'static str) {
    let _outer = Loud("outer");
    for item in [Loud("a"), Loud("b"), Loud("c")] {
        let _round = Loud("round");
        yield_now!();
        match item.name() {
            "a" => continue,
            name if name == stop => return,
            _ => break,
        }
    }
    yield_now!();
}

pub fn main() {
    run(walk("b"));
    run(walk("z"));
}
