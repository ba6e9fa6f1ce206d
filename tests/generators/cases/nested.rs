//! A generator iterates one that it holds, and passes inputs on to one that it pins.

use super::{generator, yield_value};
use crate::drive::*;
use crate::support::*;

#[generator(yields = u32, unpin)]
fn below(limit: u32) {
    let _local = Loud("below");
    for number in 0..limit {
        yield_value!(number);
    }
}

#[generator(yields = u32, resumes = u32)]
fn add(#[resume] first: u32) -> u32 {
    let _local = Loud("add");
    first + yield_value!(first)
}

#[generator(yields = u32, resumes = u32)]
fn outer(#[resume] mut input: u32) -> u32 {
    let _local = Loud("outer");
    for number in below(2) {
        input = yield_value!(number + input);
    }
    let mut inner = std::pin::pin!(add());
    loop {
        match inner.as_mut().step(input) {
            std::ops::CoroutineState::Yielded(item) => input = yield_value!(item),
            std::ops::CoroutineState::Complete(result) => return result,
        }
    }
}

pub fn main() {
    let mut inputs = 10..;
    resume_with(outer(), || inputs.next().unwrap());
}
