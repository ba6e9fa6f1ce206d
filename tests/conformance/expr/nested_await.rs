//! An `await_task!` may sit inside the operand of another.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn add(a: u32, b: u32) -> u32 {
    yield_now!();
    note("add", a + b)
}

#[async_fn]
fn nest() -> u32 {
    let sum = await_task!(add(await_task!(add(1, 2)), await_task!(later(4))));
    await_task!(await_task!(later(add(sum, 10))))
}

pub fn main() {
    run(nest());
}
