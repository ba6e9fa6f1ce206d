//! Code that never runs still decides the type of a local.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
#[allow(unreachable_code)]
fn width() -> usize {
    let small = 1;
    yield_now!();
    return size_of_val(&small);
    let _: u8 = small;
}

#[async_fn]
#[allow(unreachable_code)]
fn after_a_dead_suspension() {
    let wide = 1;
    loop {
        await_task!(later(()));
        println!("{}", size_of_val(&wide));
        break;
        let _: u64 = await_task!(later(wide));
    }
}

pub fn main() {
    run(width());
    run(after_a_dead_suspension());
}
