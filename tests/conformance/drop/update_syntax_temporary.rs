//! A borrow guard in the `..base` of a struct literal ends with its `let`, before the suspension.

use std::cell::RefCell;

use super::{async_fn, yield_now};
use crate::support::*;

#[derive(Debug)]
struct Pen {
    width: u8,
    colour: [u8; 3],
}

#[async_fn]
fn thicken(current: &RefCell<Pen>) -> Pen {
    let bold = Pen { width: 9, ..*current.borrow() };
    yield_now!();
    current.borrow_mut().colour = [0; 3];
    bold
}

pub fn main() {
    let current = RefCell::new(Pen { width: 1, colour: [200, 30, 90] });
    run(thicken(&current));
    println!("{current:?}");
}
