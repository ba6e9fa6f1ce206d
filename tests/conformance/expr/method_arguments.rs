//! A method's receiver is the local itself, not a copy, when an argument suspends.

use super::{async_fn, await_task};
use crate::support::*;

#[derive(Clone, Copy, Debug)]
struct Tally(u32);

impl Tally {
    fn add(&mut self, n: u32) -> &mut Self {
        self.0 += note("add", n);
        self
    }
}

#[async_fn]
fn count() -> (Tally, Vec<usize>) {
    let mut tally = Tally(0);
    tally.add(await_task!(later(1))).add(await_task!(later(2)));
    let mut sizes = vec![9];
    sizes.push(await_task!(later(sizes.len())));
    (tally, sizes)
}

pub fn main() {
    run(count());
}
