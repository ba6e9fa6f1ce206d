//! `self` and a local appear only inside the format string that an unknown macro passes on.

use super::{async_fn, yield_now};
use crate::support::*;

macro_rules! caption {
    ($template:literal) => {
        format!($template)
    };
}

#[derive(Debug)]
struct Photo(u16);

impl Photo {
    #[async_fn]
    fn describe(&self) -> String {
        let place = String::from("harbour");
        yield_now!();
        let text = caption!("{self:?} at the {place}");
        text
    }
}

pub fn main() {
    run(Photo(1987).describe());
}
