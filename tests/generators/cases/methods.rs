//! Each kind of receiver. An owned `self` drops after the other parameters.

use super::{generator, yield_value};
use crate::drive::*;
use crate::support::*;

struct Shelf {
    label: Loud,
    counts: Vec<u32>,
}

impl Shelf {
    #[generator(yields = &u32)]
    fn each(&self) {
        for count in &self.counts {
            yield_value!(count);
        }
    }

    #[generator(yields = &mut u32)]
    fn doubled(&mut self) {
        for count in &mut self.counts {
            *count *= 2;
            yield_value!(count);
        }
    }

    #[generator(yields = u32)]
    fn drain(mut self, _parameter: Loud) -> usize {
        while let Some(count) = self.counts.pop() {
            yield_value!(count);
        }
        self.counts.len()
    }
}

pub fn main() {
    let mut shelf = Shelf { label: Loud("shelf"), counts: vec![1, 2] };
    resume_all(shelf.each());
    resume_all(shelf.doubled());
    resume_all(shelf.drain(Loud("parameter")));
}
