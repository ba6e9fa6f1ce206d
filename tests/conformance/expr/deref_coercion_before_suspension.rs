//! A custom `Deref` that coerces an argument runs before a later argument suspends.

use super::{async_fn, await_task};
use crate::support::*;

struct Noisy(Vec<u32>);
impl std::ops::Deref for Noisy {
    type Target = [u32];
    fn deref(&self) -> &[u32] {
        note("deref", &self.0)
    }
}

fn get(noisy: &Noisy) -> &Noisy {
    note("get", ());
    noisy
}

#[async_fn]
fn has(noisy: Noisy) -> (bool, bool) {
    let borrowed = <[u32]>::contains(&noisy, &await_task!(later(1)));
    (borrowed, <[u32]>::contains(get(&noisy), &await_task!(later(2))))
}

pub fn main() {
    run(has(Noisy(vec![1])));
}
