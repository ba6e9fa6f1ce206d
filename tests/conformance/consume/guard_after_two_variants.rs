//! A guard follows two variants of different shapes, which each move their value out.

use super::{async_fn, await_task};
use crate::support::*;

enum Event {
    Typed(Loud),
    Pasted { text: Loud, _lines: u32 },
}

#[async_fn]
fn handle(event: Event) {
    await_task!(later(&event));
    match event {
        Event::Typed(text) | Event::Pasted { text, .. } if text.name() != "skipped" => text.touch(),
        _ => println!("other"),
    }
}

pub fn main() {
    run(handle(Event::Typed(Loud("typed"))));
    run(handle(Event::Pasted { text: Loud("skipped"), _lines: 2 }));
}
