//! Only a macro names the local in a `move` closure, and the macro ignores it.

use coro_core::{async_fn, await_task};

macro_rules! debug {
    ($($ignored:tt)*) => {
        ()
    };
}

#[async_fn]
fn logged(path: String) {
    await_task!(async { path.len() });
    let log = move || debug!("{}", path);
    log();
}

fn main() {}
