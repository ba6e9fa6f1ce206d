//! A local that is renamed does not take a name such as `line_2` from another of the user's.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

macro_rules! length {
    ($value:expr) => {
        $value.len()
    };
}

#[async_fn]
fn shadowed(line: &str) -> usize {
    let line = line.to_owned();
    let line_2 = [Loud("second")];
    yield_now!();
    line.len() + line_2.len()
}

#[async_fn]
fn parameters(x: Vec<u8>, x_2: Vec<u8>, text: &str) -> usize {
    await_task!(later(&x));
    x.iter().map(|x| usize::from(*x)).sum::<usize>() + x_2.len() + text.len()
}

#[async_fn]
fn in_a_tail_macro(text: &str) -> usize {
    let _kept = Loud("kept");
    let text = text.to_owned();
    yield_now!();
    length!(text)
}

macro_rules! defer_length {
    ($list:ident, $text:expr) => {
        $list.push(|| $text.len());
    };
}

/// Proving that the macro hides no kept local must not give `lengths` a second closure.
#[async_fn]
fn closure_in_a_statement_macro() -> usize {
    let _kept = Loud("kept");
    yield_now!();
    let mut lengths = Vec::new();
    defer_length!(lengths, "abc");
    lengths[0]()
}

pub fn main() {
    run(closure_in_a_statement_macro());
    run(shadowed("ab"));
    run(parameters(vec![1], vec![2], "a"));
    run(in_a_tail_macro("ab"));
}
