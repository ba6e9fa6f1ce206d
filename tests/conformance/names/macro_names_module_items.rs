//! A macro's body finds the module's `State`, `Poll` and `Machine`, and no generated namesake.

use super::{async_fn, yield_now};
use crate::support::*;

#[derive(Debug)]
struct State(&'static str);

#[derive(Debug)]
enum Poll {
    Exit,
}

#[derive(Debug)]
struct Machine {
    votes: u32,
}

macro_rules! election {
    ($votes:literal) => {
        (State("Ohio"), Poll::Exit, Machine { votes: $votes })
    };
}

#[async_fn]
fn count() -> String {
    let early = election!(14);
    yield_now!();
    let late = election!(90);
    format!("{early:?} {late:?}")
}

pub fn main() {
    run(count());
}
