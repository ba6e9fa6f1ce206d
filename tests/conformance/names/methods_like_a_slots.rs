//! A local's own `ptr`, `get` and `take` are never called in the place of its slot's.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[derive(Debug)]
struct Buffer(Vec<u8>);

impl Buffer {
    fn ptr(&self) -> *mut Buffer {
        note("ptr", std::ptr::null_mut())
    }

    fn get(&self) -> Buffer {
        note("get", Buffer(Vec::new()))
    }

    fn take(&self) -> Buffer {
        note("take", Buffer(Vec::new()))
    }
}

fn is_short(buffer: &Buffer) -> bool {
    buffer.0.len() < 3
}

#[async_fn]
fn check(buffer: Buffer) {
    await_task!(later(&buffer));
    assert!(is_short(&buffer), "{buffer:?}");
    yield_now!();
}

pub fn main() {
    run(check(Buffer(vec![1])));
    catch(|| run(check(Buffer(vec![1, 2, 3]))));
}
