//! Both forms of `vec!` may suspend.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn build() -> (Vec<u32>, Vec<String>) {
    let list = vec![note("first", 1), await_task!(later(2)), note("third", 3)];
    let copies = vec![note("element", String::from("x")); await_task!(later(2))];
    (list, copies)
}

pub fn main() {
    run(build());
}
