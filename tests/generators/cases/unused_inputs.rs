//! An input drops where any other value would. The first drops before the other parameters.

use super::{generator, yield_value};
use crate::drive::*;
use crate::support::*;

#[generator(resumes = Loud)]
fn ignores(_parameter: Loud, #[resume] _first: Loud) {
    yield_value!();
    let _ = yield_value!();
    let _kept = yield_value!();
    note("name", yield_value!().name());
    println!("end");
}

#[generator(resumes = (Loud, Loud))]
fn takes_part(#[resume] (_, _right): (Loud, Loud), _parameter: Loud) {
    let (_left, _) = yield_value!();
    println!("end");
}

pub fn main() {
    let mut inputs = ["a", "b", "c", "d", "e", "f", "g", "h", "i"].into_iter().cycle().map(Loud);
    let mut input = || inputs.next().unwrap();
    resume_with(ignores(Loud("parameter")), &mut input);
    resume_with(takes_part(Loud("parameter")), || (input(), input()));
}
