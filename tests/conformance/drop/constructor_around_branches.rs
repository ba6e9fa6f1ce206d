//! A discarded `Some(..)` drops after the locals of the branch that made its value.

use super::{async_fn, await_task, yield_now};
use crate::support::*;

#[async_fn]
#[allow(unused_must_use)]
fn discard(is_ready: bool) {
    Some(if is_ready {
        let _local = Loud("local");
        Loud("value")
    } else {
        yield_now!();
        return;
    });
    await_task!(vec![async { later(()).await }].pop().unwrap());
}

pub fn main() {
    run(discard(true));
    run(discard(false));
}
