//! An `Rc` that is gone before each suspension does not stop the future being `Send`.

use super::{async_fn, yield_now};
use crate::support::*;
use std::rc::Rc;

#[async_fn]
fn job() -> u32 {
    let first = {
        let shared = Rc::new(1);
        *shared
    };
    yield_now!();
    let second = *Rc::new(2);
    yield_now!();
    let last = Rc::new(3);
    first + second + *last
}

pub fn main() {
    run(require_send(job()));
}
