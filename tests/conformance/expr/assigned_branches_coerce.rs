//! The branches of an assigned `if` suspend, and each coerces to the type of the variable.

use std::fmt::Debug;

use super::{async_fn, yield_now};
use crate::support::*;

#[async_fn]
fn replace(mut shown: Box<dyn Debug>, numeric: bool) -> String {
    shown = if numeric {
        yield_now!();
        Box::new(2.5)
    } else {
        let previous = format!("{shown:?}");
        yield_now!();
        Box::new([previous])
    };
    format!("{shown:?}")
}

pub fn main() {
    for numeric in [true, false] {
        run(replace(Box::new(Loud("old")), numeric));
    }
}
