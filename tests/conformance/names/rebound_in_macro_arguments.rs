//! A pattern in an unknown macro's arguments binds the name of a lent local anew.

use super::{async_fn, await_task};
use crate::support::*;

macro_rules! twice {
    ($text:expr) => {
        $text.repeat(2)
    };
}

#[async_fn]
fn spell() -> (String, char) {
    let letter: char = 'z';
    await_task!(later(&letter));
    let word = twice!("ha".chars().map(|letter| letter.to_ascii_uppercase()).collect::<String>());
    (word, letter)
}

pub fn main() {
    run(spell());
}
