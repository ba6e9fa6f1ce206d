//! Dropping a generator drops what it holds at that yield, and nothing that it has yielded.

use super::{generator, yield_value};
use crate::drive::*;
use crate::support::*;

#[generator(yields = Loud)]
fn hands_out(first: Loud, _unused: Loud, gives_second: bool) {
    let (second, _third) = (Loud("second"), Loud("third"));
    yield_value!(first);
    if gives_second {
        yield_value!(second);
    }
    for item in [Loud("x"), Loud("y")] {
        yield_value!(item);
    }
}

pub fn main() {
    for gives_second in [false, true] {
        resume_all(hands_out(Loud("first"), Loud("unused"), gives_second));
    }
}
