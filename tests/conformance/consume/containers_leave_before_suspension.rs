//! A standard container moves out of a temporary, or through a pattern with `..`, before a suspension.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

struct Job {
    steps: Vec<Loud>,
    log: Loud,
}

fn job() -> Job {
    Job { steps: vec![Loud("step")], log: Loud("log") }
}

#[async_fn]
fn start(given: Job) -> usize {
    let Job { steps, .. } = given;
    yield_now!();
    let more = await_task!(later(job().steps));
    steps.len() + more.len()
}

pub fn main() {
    run(start(job()));
}
