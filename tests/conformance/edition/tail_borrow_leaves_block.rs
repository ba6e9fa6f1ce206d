//! Only before edition 2024 may a block's value borrow from a temporary of its tail.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn last_word(sentence: &str) -> &str {
    yield_now!();
    sentence.rsplit(' ').next().unwrap_or_default()
}

#[async_fn]
fn shout(times: usize) -> String {
    let loud = str::to_uppercase({
        let _inner = Loud("inner");
        await_task!(last_word(&" echo".repeat(times)))
    });
    await_task!(later(loud))
}

pub fn main() {
    run(shout(12));
}
