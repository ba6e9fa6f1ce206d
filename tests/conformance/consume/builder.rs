//! A user-defined `build(self)` consumes its builder before a suspension.

use super::{async_fn, yield_now};
use crate::support::*;

struct Builder {
    part: Loud,
    scrap: Loud,
}

impl Builder {
    fn build(self) -> Loud {
        self.part
    }
}

#[async_fn]
fn assemble() {
    let builder = Builder { part: Loud("part"), scrap: Loud("scrap") };
    let product = builder.build();
    yield_now!();
    product.touch();
}

pub fn main() {
    sweep(assemble);
}
