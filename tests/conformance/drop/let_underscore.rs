//! `let _` drops a fresh value at once but does not move from a local.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
fn discard() {
    let _ = Loud("fresh");
    let kept = Loud("kept");
    let _ = kept;
    let _ = await_task!(later(Loud("awaited")));
    await_task!(later(Loud("statement")));
    yield_now!();
    println!("end");
}

pub fn main() {
    run(discard());
}
