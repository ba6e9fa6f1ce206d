//! `match`, `if let` and `while let` scrutinees may suspend.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn drain() -> u32 {
    let mut source = [4, 5].into_iter();
    let mut sum = 0;
    while let Some(n) = await_task!(later(source.next())) {
        sum += n;
    }
    if let Ok(n) = await_task!(later("10".parse::<u32>())) {
        sum += n;
    }
    match (note("left", sum), await_task!(later(true))) {
        (n, true) => n,
        (_, false) => 0,
    }
}

pub fn main() {
    run(drain());
}
