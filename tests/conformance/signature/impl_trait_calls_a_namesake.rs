//! A function that returns `impl Trait` may call other functions of its own name.

use std::collections::BTreeMap;

use super::{async_fn, await_task};
use crate::support::*;

struct Cache(BTreeMap<u8, u8>);

impl Cache {
    #[async_fn]
    fn keys(&self) -> impl Iterator<Item = u8> + '_ {
        await_task!(later(()));
        self.0.keys().map(|key| key + 1)
    }
}

struct Outer(Cache);

impl Outer {
    #[async_fn]
    fn keys(&self) -> impl std::fmt::Debug {
        Vec::from_iter(await_task!(self.0.keys()))
    }
}

pub fn main() {
    run(Outer(Cache([(1, 2), (3, 4)].into())).keys());
}
