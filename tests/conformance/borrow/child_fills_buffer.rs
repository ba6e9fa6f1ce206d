//! A child writes through a `&mut` to its parent's local across several suspensions.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn fill(buf: &mut [u8], start: u8) {
    for i in 0..buf.len() {
        yield_now!();
        buf[i] = start + i as u8;
    }
}

#[async_fn]
fn parent() -> [u8; 4] {
    let mut buf = [0; 4];
    await_task!(fill(&mut buf, 1));
    await_task!(fill(&mut buf[2..], 10));
    buf
}

pub fn main() {
    run(parent());
}
