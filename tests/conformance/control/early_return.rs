//! `return` finishes the future from any depth, before or after a suspension.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn find(limit: u32) -> i32 {
    if limit == 0 {
        return -1;
    }
    for n in 0..limit {
        yield_now!();
        if n == 2 {
            return await_task!(later(20));
        }
    }
    0
}

pub fn main() {
    for limit in [0, 1, 5] {
        run(find(limit));
    }
}
