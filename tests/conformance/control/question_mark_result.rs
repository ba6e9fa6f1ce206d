//! `?` converts the error with `From` and returns from the future.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::num::ParseIntError;

#[derive(Debug)]
struct BadNumber;

impl From<ParseIntError> for BadNumber {
    fn from(_: ParseIntError) -> Self {
        note("from", BadNumber)
    }
}

#[async_fn]
fn add(a: &'static str, b: &'static str) -> Result<u32, BadNumber> {
    let first: u32 = a.parse()?;
    let second = await_task!(later(b.parse::<u32>()))?;
    yield_now!();
    Ok(first + second)
}

pub fn main() {
    run(add("1", "2"));
    run(add("x", "2"));
    run(add("1", "y"));
}
