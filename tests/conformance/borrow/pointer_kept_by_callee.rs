//! A callee keeps the pointer from `Cell::as_ptr`, and writes through it after a suspension.

use std::cell::Cell;

use super::{async_fn, yield_now};
use crate::support::*;

struct Interrupts(Vec<*mut char>);

impl Interrupts {
    fn subscribe(&mut self, mailbox: *mut char) {
        self.0.push(mailbox);
    }

    fn fire(&mut self, key: char) {
        // SAFETY: `read_key` fires only while its mailbox is in scope.
        self.0.drain(..).for_each(|mailbox| unsafe { mailbox.write(key) });
    }
}

#[async_fn]
fn read_key(interrupts: &mut Interrupts) -> char {
    let mailbox = Cell::new('?');
    interrupts.subscribe(mailbox.as_ptr());
    yield_now!();
    interrupts.fire('q');
    yield_now!();
    mailbox.into_inner()
}

pub fn main() {
    run(read_key(&mut Interrupts(Vec::new())));
}
