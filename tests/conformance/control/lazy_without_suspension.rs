//! A body with no suspension still waits for the first poll, and finishes in it.

use super::async_fn;
use crate::support::*;

#[async_fn]
fn greet(name: &'static str) {
    println!("hello {name}");
}

pub fn main() {
    let future = greet("world");
    println!("created");
    run(future);
}
