//! `impl Trait` arguments, among them a future and a closure, are kept across suspensions.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::fmt::Display;

#[async_fn]
fn report(
    label: impl Display,
    source: impl Future<Output = u32>,
    mut step: impl FnMut(u32) -> u32,
) -> String {
    let first = step(await_task!(source));
    yield_now!();
    format!("{label}: {}", step(first))
}

pub fn main() {
    let mut calls = 0;
    run(report('x', later(2), |n| {
        calls += 1;
        n * 3
    }));
    println!("{calls} calls");
}
