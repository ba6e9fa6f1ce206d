//! A trait declares one method and provides another; an impl fills in the first.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

trait Source {
    #[async_fn]
    fn next(&mut self) -> u32;

    #[async_fn]
    fn pair(&mut self) -> (u32, u32) {
        (await_task!(self.next()), await_task!(self.next()))
    }
}

struct Count(u32);

impl Source for Count {
    #[async_fn]
    fn next(&mut self) -> u32 {
        yield_now!();
        self.0 += 1;
        self.0
    }
}

pub fn main() {
    run(Count(0).pair());
}
