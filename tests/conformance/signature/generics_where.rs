//! Type parameters with `where` bounds work, including one that only a turbofish names.

use super::{async_fn, yield_now};
use crate::support::*;
use std::str::FromStr;

#[async_fn]
fn largest<T, I>(items: I) -> Option<T>
where
    I: IntoIterator<Item = T>,
    T: PartialOrd,
{
    let mut best = None;
    for item in items {
        yield_now!();
        if best.as_ref().is_none_or(|best| item > *best) {
            best = Some(item);
        }
    }
    best
}

#[async_fn]
fn parses<T: FromStr>(text: &str) -> bool {
    yield_now!();
    text.parse::<T>().is_ok()
}

pub fn main() {
    run(largest([1.5, 9.0, 2.0]));
    run(largest(vec![String::from("z")]));
    run(parses::<u8>("300"));
    run(parses::<u16>("300"));
}
