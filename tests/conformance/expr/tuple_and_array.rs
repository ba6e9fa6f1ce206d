//! Tuple, array and repeat expressions evaluate each element once, left to right.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn build() -> ((u8, char, &'static str), [u32; 3], [u32; 2]) {
    (
        (note("a", 1), await_task!(later('b')), note("c", "c")),
        [await_task!(later(1)), note("two", 2), await_task!(later(3))],
        [await_task!(later(note("repeat", 7))); 2],
    )
}

pub fn main() {
    run(build());
}
