//! A view is `Send` only if it is `'static`. Native: implementation of `Send` is not general enough.

#[path = "../../conformance/support.rs"]
mod support;

use std::rc::Rc;

use coro_core::{async_fn, await_task};
use support::*;

struct View<'a>(&'a str, Option<Rc<()>>);

unsafe impl Send for View<'static> {}

#[async_fn]
fn peek(text: String) -> usize {
    let view = View(&text, None);
    await_task!(later(2)) + view.0.len()
}

fn main() {
    run(require_send(peek("short-lived".to_owned())));
}
