//! Another crate's `select!`, imported by name. A second refusal brings no false errors from ours.

use std::future::ready;

use coro_core::{async_fn, await_task};
use tokio::select;

mod ours {
    use coro_core::{async_fn, await_task, select};

    #[async_fn]
    pub fn refused() -> u8 {
        let first = select! { number = std::future::ready(1) => number };
        first + (|| await_task!(std::future::ready(1)))()
    }
}

#[async_fn]
fn first() -> u8 {
    select! { number = ready(1) => number + await_task!(ours::refused()) }
}

fn main() {}
