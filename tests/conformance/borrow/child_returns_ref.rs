//! A child's result borrows from the parent's local and is kept across more suspensions.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn first_word(text: &str) -> &str {
    yield_now!();
    text.split(' ').next().unwrap()
}

#[async_fn]
fn parent() -> String {
    let line = String::from("get key");
    let word = await_task!(first_word(&line));
    yield_now!();
    format!("{word} of {line}")
}

pub fn main() {
    run(parent());
}
