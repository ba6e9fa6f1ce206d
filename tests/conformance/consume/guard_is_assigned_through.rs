//! The last use of a guard is a call with a computed argument, after an assignment through it.

use std::ops::{Deref, DerefMut};

use super::{async_fn, yield_now};
use crate::support::*;

struct Guard<'a>(&'a mut Vec<u8>);

impl Deref for Guard<'_> {
    type Target = Vec<u8>;

    fn deref(&self) -> &Vec<u8> {
        self.0
    }
}

impl DerefMut for Guard<'_> {
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        println!("deref_mut");
        self.0
    }
}

#[async_fn]
fn reset(list: &mut Vec<u8>) {
    let mut guard = Guard(list);
    yield_now!();
    *guard = Vec::new();
    guard.insert(0, note("argument", 7));
}

pub fn main() {
    let mut list = vec![1];
    run(reset(&mut list));
    println!("{list:?}");
}
