//! A function's own macro sees its locals, even if only another macro's definition calls it.

use super::{async_fn, yield_now};
use crate::support::*;

macro_rules! call_own {
    () => {
        own!()
    };
}

struct Step(u8);

impl Step {
    #[async_fn]
    fn add(&self, mut total: u8) -> u8 {
        macro_rules! own {
            () => {
                total
            };
        }
        let lent = &mut total;
        yield_now!();
        *lent += self.0;
        call_own!()
    }
}

pub fn main() {
    run(Step(1).add(1));
}
