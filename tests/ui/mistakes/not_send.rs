//! An `Rc` is held across a suspension, in a future that has to be `Send`.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause() {}

fn require_send(_: impl Send) {}

mod native {
    use super::*;

    async fn hold() -> u32 {
        let shared = std::rc::Rc::new(1);
        pause().await;
        *shared
    }

    fn caller() {
        require_send(hold());
    }
}

#[async_fn]
fn hold() -> u32 {
    let shared = std::rc::Rc::new(1);
    await_task!(pause());
    *shared
}

fn caller() {
    require_send(hold());
}

fn main() {}
