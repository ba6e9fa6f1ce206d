//! A guard keeps a borrow of the scrutinee, so the arm cannot work on a moved copy of it.

use coro_core::{async_fn, yield_now};
use std::cell::Cell;

struct Node<'a> {
    name: Box<dyn Send>,
    value: Cell<u32>,
    link: Cell<Option<&'a Cell<u32>>>,
}

fn node<'a>() -> Node<'a> {
    Node { name: Box::new(()), value: Cell::new(0), link: Cell::new(None) }
}

#[async_fn]
fn link() {
    match node() {
        Node { name: _name, ref value, ref link, .. } if link.replace(Some(value)).is_none() => {
            value.set(1)
        }
        _ => yield_now!(),
    }
}

fn main() {}
