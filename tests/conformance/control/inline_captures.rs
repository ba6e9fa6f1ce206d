//! Locals named only inside a format string are kept, including width and precision.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn report(name: &'static str) {
    let score = 2.0f64 / 3.0;
    let width = 8;
    let digits = 2;
    let tags = vec!["a", "b"];
    yield_now!();
    println!("{name}: {score:width$.digits$} {{score}}");
    yield_now!();
    println!("{tags:?} {name}", name = "other");
}

pub fn main() {
    run(report("ada"));
}
