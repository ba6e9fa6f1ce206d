//! The machine borrows `count` for the macro ahead of `step`, which drops before the macro's temporaries.

use coro_core::{async_fn, yield_now};

macro_rules! same {
    ($value:expr) => {
        $value
    };
}

#[async_fn]
async fn count() -> u8 {
    let mut count = 0;
    let alias = &mut count;
    yield_now!();
    let step = 2;
    *alias += step;
    same!(count)
}

fn main() {}
