//! A field that has moved out is assigned a value that needs the field's type.

use super::{async_fn, await_task};
use crate::support::*;

struct Hooks {
    on_done: Option<Box<dyn std::fmt::Debug>>,
    _owner: Loud,
}

#[async_fn]
fn swap(mut hooks: Hooks) -> String {
    await_task!(later(()));
    let old = hooks.on_done;
    hooks.on_done = Some(Box::new(Loud("new")));
    let new = hooks.on_done;
    format!("{old:?} {new:?}")
}

pub fn main() {
    run(swap(Hooks { on_done: Some(Box::new(1)), _owner: Loud("owner") }));
}
