//! The body defines a macro twice, and each use gets the definition above it.

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn convert() -> [&'static str; 2] {
    yield_now!();
    macro_rules! unit {
        () => {
            "yard"
        };
    }
    let earlier = unit!();
    yield_now!();
    macro_rules! unit {
        () => {
            "inch"
        };
    }
    [earlier, unit!()]
}

pub fn main() {
    run(convert());
}
