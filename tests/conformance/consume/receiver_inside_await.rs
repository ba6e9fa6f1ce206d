//! The receiver of an awaited `self` method moves into the child.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Request(Loud);

impl Request {
    #[async_fn]
    fn send(self) -> usize {
        yield_now!();
        self.0.name().len()
    }
}

#[async_fn]
fn client() -> usize {
    let request = Request(Loud("request"));
    let _after = Loud("after");
    let status = await_task!(request.send());
    yield_now!();
    status
}

pub fn main() {
    sweep(client);
}
