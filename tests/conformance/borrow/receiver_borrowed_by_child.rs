//! An awaited method borrows its receiver, which the parent goes on using.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Counter {
    hits: u32,
}

impl Counter {
    #[async_fn]
    fn hit(&mut self) {
        yield_now!();
        self.hits += 1;
    }

    #[async_fn]
    fn read(&self) -> u32 {
        yield_now!();
        self.hits
    }
}

#[async_fn]
fn parent() -> u32 {
    let mut counter = Counter { hits: 0 };
    await_task!(counter.hit());
    await_task!(counter.hit());
    await_task!(counter.read()) + counter.hits
}

pub fn main() {
    run(parent());
}
