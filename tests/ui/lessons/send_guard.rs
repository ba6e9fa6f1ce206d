//! Lesson 14: a future that keeps a lock's guard is not `Send`.

use std::sync::Mutex;

use coro_core::{async_fn, await_task};

async fn save(_count: u32) {}

#[async_fn]
fn count_visit(visits: &Mutex<u32>) {
    let mut guard = visits.lock().unwrap();
    *guard += 1;
    await_task!(save(*guard));
}

fn finish_on_worker(_: impl Future + Send) {}

fn main() {
    let visits = Mutex::new(0);
    finish_on_worker(count_visit(&visits));
}
