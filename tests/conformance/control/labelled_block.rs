//! `break` leaves a labelled block with a value, skipping later suspensions.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn lookup(key: u32) -> &'static str {
    let source = 'found: {
        if key == 0 {
            break 'found "cache";
        }
        yield_now!();
        if key == 1 {
            break 'found "disk";
        }
        yield_now!();
        "network"
    };
    yield_now!();
    source
}

pub fn main() {
    for key in 0..3 {
        run(lookup(key));
    }
}
