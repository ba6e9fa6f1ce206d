//! A macro of the function's own changes a kept local that its definition names.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn collect() -> Vec<u32> {
    let mut found = Vec::new();
    macro_rules! keep {
        ($value:expr) => {
            found.push($value)
        };
    }
    await_task!(later(&found));
    keep!(1);
    yield_now!();
    keep!(2);
    found
}

pub fn main() {
    run(collect());
}
