use std::future::ready;

use coro_core::async_fn;

macro_rules! join {
    ($($anything:tt)*) => {
        (0, 0)
    };
}

#[async_fn]
fn pair() -> (u8, u8) {
    join!(ready(1), ready(2))
}

fn main() {}
