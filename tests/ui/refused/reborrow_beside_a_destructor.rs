//! The destructor would run on a stack copy, at another address.

use coro_core::{async_fn, yield_now};

struct Node<'a> {
    out: &'a mut Vec<u8>,
}

impl Drop for Node<'_> {
    fn drop(&mut self) {}
}

#[async_fn]
fn push(node: Node<'_>) {
    yield_now!();
    Vec::push(node.out, 1);
}

fn main() {}
