//! A temporary lent to a child lives until the end of the statement.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn measure(text: &str, item: &Loud) -> usize {
    yield_now!();
    item.touch();
    text.len()
}

#[async_fn]
fn parent() -> usize {
    let n = await_task!(measure(&format!("id-{}", 42), &Loud("first"))) + note("rest", 1);
    n + await_task!(measure(String::from(" x ").trim(), &Loud("second")))
}

pub fn main() {
    run(parent());
}
