//! Arguments evaluated before a suspension still coerce to the parameter's type.

use super::{async_fn, await_task};
use crate::support::*;
use std::fmt::Display;

fn join(text: &str, list: &[u32], shown: &dyn Display, step: fn(u32) -> u32, n: u32) -> String {
    format!("{text} {list:?} {shown} {}", step(n))
}

#[async_fn]
fn call() -> String {
    let text = String::from("text");
    let array = [1, 2];
    join(&text, &array, &2.5, |n| n + 1, await_task!(later(6)))
}

pub fn main() {
    run(call());
}
