//! A local is borrowed across a yield, and keeps its address.

use super::{generator, yield_value};
use crate::drive::*;
use crate::support::*;

#[generator(yields = usize)]
fn lengths(text: String) {
    let owner = Loud("owner");
    let (borrowed, address) = (&owner, &raw const owner);
    for word in text.split(' ') {
        yield_value!(word.len());
        borrowed.touch();
    }
    println!("has not moved: {}", std::ptr::eq(address, &owner));
}

#[generator(yields = &str)]
fn words(text: &str) {
    for word in text.split(' ') {
        yield_value!(word);
    }
}

pub fn main() {
    resume_all(lengths("a bb ccc".into()));
    resume_all(words(&String::from("lent by the caller")));
}
