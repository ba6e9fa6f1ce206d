//! `..base` needs none of the fields that the literal names.

use super::async_fn;
use crate::support::*;

#[derive(Debug, Default)]
struct Pair<T> {
    left: T,
    right: T,
}

#[async_fn]
async fn map_left(pair: Pair<Loud>) -> Pair<Loud> {
    later(()).await;
    Pair { left: note("left", pair.left), ..pair }
}

#[async_fn]
async fn rebuild(pair: Pair<String>) -> Pair<String> {
    later(()).await;
    let same = Pair { ..pair };
    later(()).await;
    same
}

#[async_fn]
async fn with_defaults() -> Pair<Option<Box<u8>>> {
    later(Pair { left: Some(Box::new(1)), ..Default::default() }).await
}

pub fn main() {
    sweep(|| map_left(Pair { left: Loud("left"), right: Loud("right") }));
    run(rebuild(Pair::default()));
    run(with_defaults());
}
