//! Branches that suspend coerce to the type that their `let` or the return type expects.

use super::{async_fn, await_task, yield_now};
use crate::support::*;
use std::fmt::Debug;

#[async_fn]
fn pick(number: bool) -> Box<dyn Debug> {
    let list: &[u8] = if number {
        &[1]
    } else {
        yield_now!();
        &[1, 2, 3]
    };
    match number {
        true => Box::new(await_task!(later(list.len()))),
        false => {
            yield_now!();
            Box::new(list)
        }
    }
}

pub fn main() {
    run(pick(true));
    run(pick(false));
}
