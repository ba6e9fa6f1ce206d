use std::cell::Cell;
use std::pin::Pin;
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

fn started(address: &Cell<usize>) -> Pin<Box<impl Future<Output = u8>>> {
    let mut future = Box::pin(first_of_three(address));
    println!("started: {:?}", future.as_mut().poll(&mut Context::from_waker(Waker::noop())));
    future
}

fn main() {
    let address = Cell::new(0);
    let mut cx = Context::from_waker(Waker::noop());
    let mut future = started(&address);
    println!("`first` points into the future: {}", lies_within(address.get(), &*future));
    println!("{:?}", future.as_mut().poll(&mut cx));
}
