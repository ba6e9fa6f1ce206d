//! While its place suspends, an assigned tuple or array is not built yet, so its parts drop last first.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn assign(pair: &mut (Loud, Loud), array: &mut [Loud; 2], option: &mut Option<Loud>) {
    *await_task!(later(pair)) = (Loud("left"), Loud("right"));
    *await_task!(later(array)) = [Loud("first"), Loud("second")];
    *await_task!(later(option)) = None;
}

pub fn main() {
    run(assign(&mut (Loud("a"), Loud("b")), &mut [Loud("c"), Loud("d")], &mut Some(Loud("e"))));
}
