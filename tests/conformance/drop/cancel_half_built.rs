//! Cancelling in the middle of an expression drops the operands already evaluated.

use super::{async_fn, await_task};
use crate::support::*;

fn take(_: Loud, _: (Loud, u8), _: Loud) {
    println!("called");
}

#[async_fn]
fn build() {
    let local = Loud("moved local");
    let _other = Loud("other");
    take(local, (Loud("element"), await_task!(later(1))), await_task!(later(Loud("awaited"))));
}

pub fn main() {
    sweep(build);
}
