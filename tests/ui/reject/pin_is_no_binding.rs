//! `std::pin::pin!` gives a pinned reference and does not rebind its operand. Native: E0382.

#[path = "../../conformance/support.rs"]
mod support;

use coro_core::{async_fn, await_task};
use support::*;

#[async_fn]
fn wait() -> char {
    let reply = later('y');
    std::pin::pin!(reply);
    await_task!(reply)
}

fn main() {
    run(wait());
}
