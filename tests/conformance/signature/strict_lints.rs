//! The expansion compiles in a crate that forbids unsafe code and denies unused things.

#![forbid(unsafe_code)]
#![deny(unused, nonstandard_style, unreachable_code)]

#[cfg_attr(feature = "await-spelling", allow(unused_imports))]
use super::await_task;
use super::{async_fn, yield_now};
use crate::support::*;

mod inner {
    use super::*;
    /// Visibility, documentation and attributes carry over.
    #[inline]
    #[async_fn]
    pub fn total(limit: u32) -> u32 {
        let mut sum = 0;
        for n in 0..limit {
            sum += await_task!(later(n));
        }
        yield_now!();
        sum
    }
}

pub fn main() {
    run(inner::total(3));
}
