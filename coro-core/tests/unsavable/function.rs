//! A snapshot cannot vouch for these functions. Each gives one error, and its callers none.

use coro_core::{async_fn, generator, snapshot};

#[async_fn(serde)]
fn unchecked(bytes: Vec<u8>) -> String {
    unsafe { String::from_utf8_unchecked(bytes) }
}

#[generator(serde)]
fn generic<const N: usize>() {}

#[async_fn(serde)]
fn anonymous(_value: impl Copy) {}

struct Unit;

impl Unit {
    #[async_fn(serde)]
    fn method(&self) {}
}

fn main() {
    let text = snapshot::save(&unchecked(Vec::new())).unwrap();
    _ = snapshot::restore(generic::<1>, &text);
}
