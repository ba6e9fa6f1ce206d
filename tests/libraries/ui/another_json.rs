//! Only the `json!` of `serde_json` is known to leave no temporary behind.

use std::future::ready;

use coro::{async_fn, await_task};

macro_rules! json {
    ($($any:tt)*) => {
        String::new().len()
    };
}

#[async_fn]
fn send() -> usize {
    await_task!(ready(json!({})))
}

fn main() {}
