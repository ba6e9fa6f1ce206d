//! A `RefCell` guard stays held while suspended and is released at the end of its block.

use super::{async_fn, yield_now};
use crate::support::*;
use std::cell::RefCell;

#[async_fn]
fn update(cell: &RefCell<u32>) {
    {
        let mut guard = cell.borrow_mut();
        *guard += 1;
        yield_now!();
    }
    yield_now!();
}

pub fn main() {
    let cell = RefCell::new(0);
    let mut future = Box::pin(update(&cell));
    while poll_once(future.as_mut()).is_pending() {
        println!("free: {}", cell.try_borrow().is_ok());
    }
}
