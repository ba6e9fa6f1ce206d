//! A local of a block that suspends hides the outer one only inside that block.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn depths() -> (u32, u32) {
    let depth = 1;
    let inner = {
        yield_now!();
        let depth = 2;
        note("inner", depth)
    };
    {
        await_task!(later(()));
        let depth = 3;
        println!("{depth}");
    }
    (depth, inner)
}

pub fn main() {
    run(depths());
}
