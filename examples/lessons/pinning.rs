use std::cell::Cell;
use std::pin::pin;
use std::ptr;
use std::task::{Context, Waker};

use coro_core::{async_fn, yield_now};

#[async_fn]
fn first_of_three(address: &Cell<usize>) -> u8 {
    let numbers = [7, 8, 9];
    let first = &numbers[0];
    address.set(ptr::from_ref(first).addr());
    yield_now!();
    *first
}

fn lies_within<T>(address: usize, value: &T) -> bool {
    let start = ptr::from_ref(value).addr();
    (start..start + size_of::<T>()).contains(&address)
}

fn main() {
    let address = Cell::new(0);
    let mut cx = Context::from_waker(Waker::noop());
    let mut future = pin!(first_of_three(&address));
    println!("{:?}", future.as_mut().poll(&mut cx));
    println!("`first` points into the future: {}", lies_within(address.get(), &*future));
    println!("{:?}", future.as_mut().poll(&mut cx));
}
