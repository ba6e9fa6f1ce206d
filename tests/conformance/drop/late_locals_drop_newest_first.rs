//! Locals from after the last suspension drop in order, also where a kept one is given a borrow of one.

use super::async_fn;
use crate::support::*;

#[async_fn]
async fn collect() -> usize {
    let mut names = Vec::new();
    later(()).await;
    let _older = Loud("older");
    let newer = Loud("newer");
    names.push(Loud::name(&newer));
    names.len()
}

pub fn main() {
    run(collect());
}
