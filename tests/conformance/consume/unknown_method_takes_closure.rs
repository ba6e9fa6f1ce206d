//! An awaited method that takes a closure borrows its receiver, or consumes it if the closure has types.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Walker(Loud);
impl Walker {
    async fn visit(&mut self, test: impl Fn(&str, u32) -> bool) -> bool {
        later(test(self.0.name(), 1)).await
    }
    async fn finish<T>(self, make: impl FnOnce(&Loud) -> T) -> T {
        later(make(&self.0)).await
    }
}

#[async_fn]
fn walk(least: usize) -> usize {
    let found = await_task!(Walker(Loud("borrowed")).visit(|name, _| name.len() > least));
    let length =
        await_task!(Walker(Loud("consumed")).finish(|loud: &Loud| loud.name().len())).pow(2);
    let named = Walker(Loud("named"));
    yield_now!();
    length + await_task!(named.finish(|loud: &Loud| loud.name().len())) + usize::from(found)
}

pub fn main() {
    run(walk(2));
}
