//! A field of any type moves in the statement of the last suspension, after it.

use super::{async_fn, await_task};
use crate::support::*;

#[derive(Debug)]
struct Letter {
    head: Loud,
    body: Loud,
}
fn letter() -> Letter {
    Letter { head: Loud("head"), body: Loud("body") }
}

#[async_fn]
fn stamped(letter: Letter) -> (u8, Loud) {
    (await_task!(later(1)), letter.body)
}

#[async_fn]
fn readdressed(letter: Letter) -> Letter {
    Letter { head: await_task!(later(Loud("new head"))), ..letter }
}

pub fn main() {
    run(stamped(letter()));
    run(readdressed(letter()));
}
