//! A future that borrows its own locals is `Send`, and resumes on another thread.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn sum(values: &[u32]) -> u32 {
    yield_now!();
    values.iter().sum()
}

#[async_fn]
fn job(seed: u32) -> u32 {
    let values = vec![seed, 2];
    let view = &values;
    yield_now!();
    await_task!(sum(view))
}

pub fn main() {
    let mut future = Box::pin(job(40));
    let _ = poll_once(future.as_mut());
    std::thread::spawn(move || run(future)).join().unwrap();
}
