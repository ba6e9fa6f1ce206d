//! Threads that assign to different locals share no drop flag.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn in_parallel() -> (String, String) {
    let (mut left, mut right) = (String::new(), String::new());
    yield_now!();
    std::thread::scope(|scope| {
        scope.spawn(|| (0..2000).for_each(|round| left = format!("left {round}")));
        scope.spawn(|| (0..2000).for_each(|round| right = format!("right {round}")));
    });
    yield_now!();
    (left, right)
}

pub fn main() {
    run(in_parallel());
}
