//! After its end an iterator gives `None` for ever, and a resume panics.

use super::{generator, yield_value};
use crate::drive::*;
use crate::support::*;

#[generator(yields = u32, unpin)]
fn up_to(limit: u32, _parameter: Loud) {
    for number in 0.. {
        if number == limit {
            return;
        }
        yield_value!(number);
    }
}

#[generator]
fn at_once() -> u32 {
    7
}

pub fn main() {
    let mut items = up_to(2, Loud("parameter"));
    for _ in 0..5 {
        println!("{:?}", items.next());
    }

    let mut generator = Box::pin(at_once());
    println!("{:?}", generator.as_mut().step(()));
    println!("panics: {}", panics(|| generator.as_mut().step(())));
}
