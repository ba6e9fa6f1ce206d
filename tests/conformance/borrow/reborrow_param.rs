//! A `&mut` parameter is reborrowed, not moved, each time it is passed on.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn push(log: &mut Vec<u32>, n: u32) {
    yield_now!();
    log.push(n);
}

#[async_fn]
fn parent(log: &mut Vec<u32>) -> usize {
    await_task!(push(log, 1));
    await_task!(push(log, await_task!(later(2))));
    log.len()
}

pub fn main() {
    let mut log = Vec::new();
    run(parent(&mut log));
    println!("{log:?}");
}
