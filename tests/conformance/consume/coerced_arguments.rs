//! The arguments of a call that may consume its receiver are coerced in their turn.

use std::ops::Deref;

use super::{async_fn, yield_now};
use crate::support::*;

struct Wrapper(String);

impl Deref for Wrapper {
    type Target = str;

    fn deref(&self) -> &str {
        note("deref", &self.0)
    }
}

struct Sender(Loud);

impl Sender {
    fn send<T>(self, text: &str, _extra: T) -> usize {
        text.len()
    }

    fn show<const N: usize>(&self, bytes: &[u8; N], text: &str, _extra: u8) -> usize {
        bytes.len() + text.len()
    }
}

static BYTES: [u8; 2] = [1, 2];

#[async_fn]
fn calls(consumed: Sender, borrowed: Sender, text: Wrapper) -> usize {
    let sent = consumed.send(&text, note("later", Loud("extra")));
    let shown = borrowed.show(&BYTES, &text, note("later", 0));
    yield_now!();
    sent + shown
}

pub fn main() {
    sweep(|| calls(Sender(Loud("consumed")), Sender(Loud("borrowed")), Wrapper("text".into())));
}
