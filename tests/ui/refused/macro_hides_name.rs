//! A macro names a kept local that is not among its arguments. It must not find the pointer.

use coro_core::{async_fn, yield_now};

#[async_fn]
fn escape() -> &'static dyn std::fmt::Debug {
    let number: &'static u64 = &7;
    yield_now!();
    assert_eq!(*number, 7);
    include!("macro_hides_name.in")
}

fn main() {}
