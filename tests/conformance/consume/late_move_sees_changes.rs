//! A guard or a `Deref` changes a local, and then a part of it moves after the last suspension.

use super::{async_fn, await_task};
use crate::support::*;

use std::cell::{LazyCell, RefCell};

struct Tray {
    stack: Option<RefCell<Vec<Loud>>>,
    lid: Loud,
}

#[async_fn]
fn guarded() {
    let tray = Tray { stack: Some(RefCell::new(vec![Loud("top")])), lid: Loud("lid") };
    await_task!(later(&tray));
    match tray.stack {
        Some(stack) if stack.borrow_mut().pop().is_none() => drop(stack),
        _ => tray.lid.touch(),
    }
    drop(tray.lid);
}

#[async_fn]
fn lazy() -> (u8, Loud) {
    let seed = Loud("seed");
    let pair = (
        LazyCell::new(move || {
            drop(seed);
            (7,)
        }),
        Loud("other"),
    );
    await_task!(later(&pair));
    (pair.0.0, pair.1)
}

pub fn main() {
    run(guarded());
    run(lazy());
}
