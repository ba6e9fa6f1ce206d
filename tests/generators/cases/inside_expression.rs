//! The operands before a yield are evaluated first, and held across it.

use super::{generator, yield_value};
use crate::drive::*;
use crate::support::*;

#[generator(yields = u32, resumes = u32)]
fn sums(#[resume] first: u32) -> (Loud, u32, Vec<u32>) {
    let mut total = note("left", first) + yield_value!(1) * note("right", 10);
    total += yield_value!(yield_value!(total));
    if total > 1000 && yield_value!(2) > 0 {
        println!("not reached");
    }
    (Loud("held"), yield_value!(total), vec![note("element", 3), yield_value!(4)])
}

fn both(_first: Loud, _second: ()) {}

/// Nothing but the argument is held.
#[generator(yields = u32)]
fn argument() {
    both(note("argument", Loud("argument")), yield_value!(1));
}

pub fn main() {
    resume_all(argument());
    let mut inputs = 1..;
    resume_with(sums(), || inputs.next().unwrap());
}
