//! A closure without `move` consumes a kept local through a call.

use coro_core::{async_fn, yield_now};

struct Reply(String);

impl Reply {
    fn send(self, _value: u32) {}
}

#[async_fn]
fn answer(reply: Reply, value: Option<u32>) {
    yield_now!();
    value.map(|value| reply.send(value));
}

fn main() {}
