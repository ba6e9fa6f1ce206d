//! In the signature, `Text` is the outer type.
//! Native error: E0515

use coro_core::{async_fn, yield_now};

type Text = &'static str;

#[async_fn]
fn words() -> impl Iterator<Item = Text> {
    type Text = String;
    let line = Text::new();
    yield_now!();
    let word = line.as_str().into();
    std::iter::once(word).filter(|_| true)
}

fn main() {}
