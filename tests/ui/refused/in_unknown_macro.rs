//! Only a macro itself knows when it evaluates its arguments.

use coro_core::{async_fn, await_task};

use std::future::ready;

macro_rules! twice {
    ($value:expr) => {
        $value + $value
    };
}

#[async_fn]
fn add() -> u32 {
    twice!(await_task!(ready(1)))
}

fn main() {}
