//! A closure without `move` takes a local that it passes on, and borrows one that is `Copy`.

use super::{async_fn, yield_now};
use crate::support::*;

fn finish(job: Loud, round: u32) {
    println!("finish {} in round {round}", job.name());
}

#[async_fn]
fn called(job: Loud, round: u32) {
    let _newer = Loud("newer");
    let work = || finish(job, round);
    yield_now!();
    work();
    println!("after round {round}");
}

#[async_fn]
fn dropped_uncalled(job: Loud) {
    yield_now!();
    drop(|| finish(job, 0));
    println!("after");
}

pub fn main() {
    run(called(Loud("first"), 1));
    run(dropped_uncalled(Loud("second")));
}
