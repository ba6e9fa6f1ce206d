//! A machine that borrows one of its own locals cannot be saved.

use coro_core::{async_fn, yield_now};

#[async_fn(serde)]
fn first_word(text: String) -> usize {
    let word = text.trim();
    yield_now!();
    word.len()
}

fn main() {}
