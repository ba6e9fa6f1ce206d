//! Large futures, and a thread with room for only a few copies of one. Taking more stack ends the test
//! program with a stack overflow. The limits are those that `tests/bench` measures in a debug build.

use std::hint::black_box;
use std::thread;

use coro_core::{async_fn, await_task};

/// glibc keeps up to 40 MiB of old stacks, and may give a thread a larger one than it asked for. It
/// never keeps a stack for three futures of this size.
pub const SIZE: usize = 16 << 20;

/// Runs `test` on a thread whose stack holds so many futures, and not one more.
pub fn with_stack_for(futures: usize, test: fn()) {
    let thread = thread::Builder::new().stack_size(futures * SIZE + SIZE / 2).spawn(test);
    thread.unwrap().join().unwrap();
}

pub async fn native() {
    let buffer = [7; SIZE];
    check(&buffer).await;
}

#[async_fn]
pub fn machine() {
    let buffer = [7; SIZE];
    await_task!(check(&buffer));
}

async fn check(buffer: &[u8]) {
    assert_eq!(black_box(buffer).last(), Some(&7));
}
