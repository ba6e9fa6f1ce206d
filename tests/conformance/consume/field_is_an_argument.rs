//! A field moves into a call whose receiver may be consumed too.

use super::{async_fn, await_task};
use crate::support::*;

struct Outbox;

impl Outbox {
    fn post(&self, letter: Loud) {
        letter.touch();
    }
}

#[async_fn]
fn post(outbox: Outbox, letters: (Loud, Loud)) {
    await_task!(later(&letters));
    outbox.post(letters.0);
}

pub fn main() {
    run(post(Outbox, (Loud("first"), Loud("second"))));
}
