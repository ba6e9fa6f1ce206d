//! A trait of the user's for every type must not stand in for the helper that gives a closure its local.

use coro_core::{async_fn, await_task};

trait Meddles: Sized {
    fn lend_or_give(self) -> ((String,), ()) {
        ((String::new(),), ())
    }
}

impl<T> Meddles for T {}

#[async_fn]
fn given(value: String) {
    await_task!(async { value.len() });
    (|| drop(value))();
}

fn main() {}
