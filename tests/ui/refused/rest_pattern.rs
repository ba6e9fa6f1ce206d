//! The fields behind `..` have no names to be kept by.

use coro_core::{async_fn, yield_now};

struct Job {
    name: String,
    log: Vec<u8>,
}

#[async_fn]
fn start(job: Job) -> String {
    let Job { name, .. } = job;
    yield_now!();
    name
}

fn main() {}
