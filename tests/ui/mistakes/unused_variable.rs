//! A local is never used, and a deprecated function is allowed in one place only.

#![allow(dead_code)]

use coro_core::{async_fn, await_task};

async fn pause_with(_: &str) {}

#[deprecated]
async fn old() {}

mod native {
    use super::*;

    #[deny(warnings)]
    async fn wait(name: String) {
        let unused = 1;
        pause_with(&name).await;
        #[allow(deprecated)]
        old().await
    }
}

#[deny(warnings)]
#[async_fn]
fn wait(name: String) {
    let unused = 1;
    await_task!(pause_with(&name));
    #[allow(deprecated)]
    await_task!(old())
}

fn main() {}
