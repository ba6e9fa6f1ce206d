//! In a `match` on a temporary, one arm moves the payload and another holds it by `ref` and
//! suspends.

use super::{async_fn, yield_now};
use crate::support::*;

fn dial(answers: bool) -> Result<Loud, Loud> {
    if answers { Ok(Loud("line")) } else { Err(Loud("busy tone")) }
}

#[async_fn]
fn call_all() -> Vec<Loud> {
    let mut lines = Vec::new();
    for answers in [true, false, true] {
        match dial(answers) {
            Ok(line) => lines.push(line),
            Err(ref tone) => {
                yield_now!();
                tone.touch();
            }
        }
        println!("{} open", lines.len());
    }
    lines
}

pub fn main() {
    run(call_all());
}
