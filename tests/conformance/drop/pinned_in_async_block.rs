//! `pin!` in a native `async` block keeps its value to the end of that block.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn wait() {
    await_task!(async {
        let _pinned = std::pin::pin!(Loud("pinned"));
        later(()).await;
    });
}

pub fn main() {
    run(wait());
}
