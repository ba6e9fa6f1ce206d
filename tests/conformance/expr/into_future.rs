//! `await_task!` takes any `IntoFuture`, and converts it once.

use std::future::IntoFuture;

use super::{async_fn, await_task};
use crate::support::*;

struct Request(u32);

impl IntoFuture for Request {
    type Output = u32;
    type IntoFuture = Later<u32>;

    fn into_future(self) -> Later<u32> {
        later(note("into_future", self.0))
    }
}

#[async_fn]
fn fetch() -> u32 {
    let stored = Request(2);
    await_task!(Request(1)) + await_task!(stored)
}

pub fn main() {
    run(fetch());
}
