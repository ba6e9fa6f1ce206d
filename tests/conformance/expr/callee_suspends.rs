//! In a chain of calls, each call happens before the next argument suspends.

use super::{async_fn, await_task};
use crate::support::*;

fn adder(a: u32) -> impl Fn(u32) -> u32 {
    println!("adder({a})");
    move |b| a + b
}

#[async_fn]
fn chain() -> u32 {
    await_task!(later(adder))(await_task!(later(1)))(await_task!(later(2)))
}

pub fn main() {
    run(chain());
}
