//! A function that returns `impl Trait` may call itself.

use super::{async_fn, await_task};
use crate::support::*;

#[async_fn]
fn countdown(left: u8) -> impl std::fmt::Debug {
    let mut all = Vec::from_iter(Some(left).map(|left| left.to_string()));
    if left > 0 {
        let below = await_task!(Box::pin(countdown(left - 1)));
        all.push(format!("{below:?}"));
    }
    all
}

pub fn main() {
    run(countdown(2));
}
