//! Elements of a local array are changed through `iter_mut` across suspensions.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn scale() -> [usize; 3] {
    let mut values = [1, 2, 3];
    for (i, value) in values.iter_mut().enumerate() {
        yield_now!();
        *value *= await_task!(later(10)) + i;
    }
    values
}

pub fn main() {
    run(scale());
}
