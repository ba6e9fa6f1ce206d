//! A trait of the user's for every type has methods named like the machine's helpers.

use super::{async_fn, await_task};
use crate::support::*;

trait Meddles: Sized {
    fn loses<T>(self, _: T) -> bool {
        false
    }

    fn sync(self) {}

    fn scope<T>(self, _: T) {}
}

impl<T> Meddles for T {}

#[async_fn]
fn first(pair: (Loud, Loud)) -> Loud {
    await_task!(later(&pair));
    pair.0
}

pub fn main() {
    run(first((Loud("first"), Loud("second"))));
}
