//! An inner `use` hides a kept local, which only rustc can see.

use coro_core::{async_fn, await_task};

mod defaults {
    pub fn port() {}
}

#[async_fn]
fn listen(port: String) {
    await_task!(async { port.len() });
    {
        use defaults::*;
        drop(port);
    }
}

fn main() {}
