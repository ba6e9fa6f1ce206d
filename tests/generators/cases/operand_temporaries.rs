//! The temporaries of a yield's operand live to the end of the statement, which is after the yield.

use super::{generator, yield_value};
use crate::drive::*;
use crate::support::*;

#[generator(yields = &'static str)]
fn names() {
    yield_value!(Loud("statement").name());
    if note("condition", yield_value!(Loud("condition").name()) == ()) {
        println!("inside");
    }
    match yield_value!(Loud("scrutinee").name()) {
        () => println!("arm"),
    }
    let _local = Loud("local");
    yield_value!(Loud("tail").name())
}

pub fn main() {
    resume_all(names());
}
