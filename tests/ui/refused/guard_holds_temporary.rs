//! An `if let` guard holds a lock that its arm would have to keep across a suspension.

use coro_core::{async_fn, yield_now};
use std::cell::RefCell;

#[async_fn]
fn serve(is_open: bool, queue: RefCell<Vec<u32>>) {
    match is_open {
        true if let Some(next) = queue.borrow().first() => {
            yield_now!();
            println!("{next}");
        }
        _ => {}
    }
}

fn main() {}
