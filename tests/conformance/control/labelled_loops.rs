//! Labelled `break` and `continue` leave several suspending loops at once.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn search(target: u32) -> Option<(u32, u32)> {
    let mut found = None;
    'rows: for row in 1..4 {
        let mut column = 0;
        loop {
            column += 1;
            yield_now!();
            if column > row {
                continue 'rows;
            }
            if row * column == target {
                found = Some((row, column));
                break 'rows;
            }
        }
    }
    found
}

pub fn main() {
    run(search(4));
    run(search(5));
}
