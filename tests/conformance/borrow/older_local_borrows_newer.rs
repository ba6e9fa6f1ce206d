//! A kept local borrows one that is made after the last suspension.

use super::async_fn;
use crate::support::*;

#[async_fn]
async fn collect() -> usize {
    let mut words = Vec::new();
    let text = later(String::from("one two")).await;
    for word in text.split(' ') {
        words.push(word);
    }
    note("words", words.len())
}

#[async_fn]
async fn choose(is_long: bool) {
    let mut greeting = "hi";
    let name = later(Loud("name")).await;
    let long = format!("hello, {}", name.name());
    if is_long {
        greeting = &long;
    }
    println!("{greeting}");
}

pub fn main() {
    run(collect());
    run(choose(true));
}
