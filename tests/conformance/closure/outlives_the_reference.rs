//! A closure or an `async` block borrows what a reference points at, and so outlives the reference.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn in_blocks(cities: &[String]) {
    let mut pending = Vec::new();
    for city in cities {
        pending.push(async { println!("{} letters", city.len()) });
        yield_now!();
    }
    for block in pending {
        await_task!(block);
    }
}

#[async_fn]
fn in_closures(counts: &mut [(u32, u32)]) {
    let mut bumps = Vec::new();
    for pair in counts {
        bumps.push(|| pair.1 += 1);
        yield_now!();
    }
    bumps.iter_mut().for_each(|bump| bump());
}

pub fn main() {
    run(in_blocks(&["Oslo".to_owned(), "Valparaiso".to_owned()]));
    let mut counts = [(0, 10), (0, 20)];
    run(in_closures(&mut counts));
    println!("{counts:?}");
}
