//! A local moved into a function or a child is dropped there, and only there.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

fn eat(_item: Loud) {
    println!("eating");
}

#[async_fn]
fn keep(_item: Loud) {
    yield_now!();
}

#[async_fn]
fn parent() {
    let a = Loud("a");
    let b = Loud("b");
    let c = Loud("c");
    eat(a);
    await_task!(keep(c));
    yield_now!();
}

pub fn main() {
    sweep(parent);
}
