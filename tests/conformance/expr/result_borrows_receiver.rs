//! A call whose result borrows its receiver, with a suspension and a closure among its arguments.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Table(Vec<u32>);

impl Table {
    fn put(&mut self, at: usize, value: u32, _rehash: impl Fn(&u32) -> u64) -> &mut u32 {
        self.0.insert(at, value);
        &mut self.0[at]
    }
}

#[async_fn]
fn seven() -> u32 {
    yield_now!();
    7
}

#[async_fn]
fn insert(table: &mut Table) -> &mut u32 {
    table.put(0, await_task!(seven()), |_| unreachable!())
}

pub fn main() {
    run(insert(&mut Table(vec![1])));
}
