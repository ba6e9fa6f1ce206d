//! An unknown macro gets a lent local as the identifier that was written.

use super::{async_fn, await_task};
use crate::support::*;

macro_rules! classify {
    (depth) => {
        "the word depth"
    };
    ($other:ident) => {
        stringify!($other)
    };
    ($($anything:tt)*) => {
        "no identifier"
    };
}

#[async_fn]
fn survey(depth: f32, width: f32) -> [&'static str; 3] {
    await_task!(later((&depth, &width)));
    [classify!(depth), classify!(width), classify!(depth * width)]
}

pub fn main() {
    run(survey(1.5, 4.0));
}
