//! Named, elided and hidden lifetimes stay independent, so the result outlives the others.

use super::{async_fn, yield_now};
use crate::support::*;
use std::str::Chars;

#[async_fn]
fn strip<'a, 'b>(
    text: &'a str,
    prefix: &'b str,
    log: &mut Vec<&'b str>,
    mut extra: Chars<'_>,
) -> &'a str {
    yield_now!();
    log.push(prefix);
    println!("{:?}", extra.next());
    &text[prefix.len()..]
}

pub fn main() {
    let text = String::from("key=value");
    let result = {
        let prefix = String::from("key=");
        let mut log = Vec::new();
        let mut future = Box::pin(strip(&text, &prefix, &mut log, prefix.chars()));
        let _ = poll_once(future.as_mut());
        poll_once(future.as_mut())
    };
    println!("{result:?}");
}
