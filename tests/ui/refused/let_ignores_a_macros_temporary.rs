//! Rust keeps each guard to the end of the block, and the machine would drop it with the `let`.

use std::cell::RefCell;

use coro_core::{async_fn, yield_now};

macro_rules! same {
    ($value:expr) => {
        $value
    };
}

macro_rules! locked {
    ($cell:expr) => {
        &$cell.borrow_mut()
    };
}

#[async_fn]
async fn borrowed_outside(cell: RefCell<u8>) {
    yield_now!();
    let _ = &same!(cell.borrow_mut());
    println!("{}", cell.try_borrow().is_ok());
}

#[async_fn]
async fn borrowed_inside(cell: RefCell<u8>) {
    yield_now!();
    let _ = locked!(cell);
    println!("{}", cell.try_borrow().is_ok());
}

struct Locked<'a>(&'a str, std::cell::RefMut<'a, u8>);

#[async_fn]
async fn borrowed_through(cell: RefCell<u8>) {
    yield_now!();
    let _name = &*Locked("name", same!(cell.borrow_mut())).0;
    println!("{}", cell.try_borrow().is_ok());
}

#[async_fn]
async fn borrowed_by_a_pattern(cell: RefCell<u8>) {
    yield_now!();
    let ref _name = *Locked("name", same!(cell.borrow_mut())).0;
    println!("{}", cell.try_borrow().is_ok());
}

fn main() {}
