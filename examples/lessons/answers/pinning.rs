use std::cell::Cell;
use std::pin::Pin;
use std::task::{Context, Waker};

use crate::pinning::{first_of_three, lies_within};

fn started(address: &Cell<usize>) -> Pin<Box<impl Future<Output = u8>>> {
    let mut future = Box::pin(first_of_three(address));
    println!("{:?}", future.as_mut().poll(&mut Context::from_waker(Waker::noop())));
    future
}

pub fn main() {
    let address = Cell::new(0);
    let mut cx = Context::from_waker(Waker::noop());
    let mut future = started(&address);
    println!("`first` points into the future: {}", lies_within(address.get(), &*future));
    println!("{:?}", future.as_mut().poll(&mut cx));
}
