//! A function returns a closure as `impl Fn`, and ignores one of its parameters.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn greeter(ignored: Loud, greeting: &'static str) -> impl Fn(&str) -> String {
    yield_now!();
    move |name: &str| format!("{greeting}, {name}")
}

#[async_fn]
fn welcome() -> String {
    let greet = await_task!(greeter(Loud("ignored"), "ahoy"));
    yield_now!();
    greet("sailor")
}

pub fn main() {
    run(welcome());
}
