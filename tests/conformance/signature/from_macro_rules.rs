//! A `macro_rules!` macro defines the function, and hygiene keeps two `x` locals apart.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

macro_rules! define {
    ($name:ident, $var:ident: $ty:ty, $value:expr) => {
        #[async_fn]
        fn $name($var: $ty) -> $ty {
            let x = 100;
            yield_now!();
            x + $value * 2
        }
    };
}

define!(generated, x: u32, x + await_task!(later(1)));

pub fn main() {
    run(generated(3));
}
