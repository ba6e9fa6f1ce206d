//! On other types, `+=` evaluates its place first and its right side afterwards.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn append() -> [String; 2] {
    let mut lines = [String::from("a"), String::from("b")];
    lines[note("place", 1)] += await_task!(later(note("value", "c")));
    lines
}

pub fn main() {
    run(append());
}
