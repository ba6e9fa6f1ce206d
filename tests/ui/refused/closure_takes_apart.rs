//! A `move` closure takes a kept local apart, and natively captures only what it binds.

use coro_core::{async_fn, yield_now};

struct Job {
    name: String,
    log: String,
}

#[async_fn]
fn start(job: Job) {
    yield_now!();
    let name = move || {
        let Job { name, .. } = job;
        name
    };
    name();
}

fn main() {}
