//! A macro with a standard name hides a jump, and names no local that would have it proved.

use coro_core::{async_fn, await_task};

macro_rules! todo {
    () => {
        continue
    };
    ($reason:literal) => {
        panic!($reason)
    };
}

#[async_fn]
fn each(names: Vec<String>) {
    for name in names {
        await_task!(async { name.len() });
        todo!();
    }
}

fn main() {}
