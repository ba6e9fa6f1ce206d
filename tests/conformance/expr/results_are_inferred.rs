//! The result type gives a closure its parameters, and the elements of an array their coercion.

use super::async_fn;
use crate::support::*;

use std::fmt::Debug;

#[async_fn]
async fn measurer(extra: usize) -> impl Fn(&str) -> usize {
    later(()).await;
    move |text| text.len() + extra
}

#[async_fn]
async fn matcher<K: PartialEq + 'static>(keys: Vec<K>) -> impl FnMut(&K) -> bool {
    later(&keys).await;
    return move |key| keys.iter().any(|known| key.eq(known));
}

#[async_fn]
async fn boxes() -> [Box<dyn Debug>; 3] {
    [Box::new(1), Box::new(later("two").await), Box::new(3.0)]
}

fn apply(first: usize, second: usize, combine: impl FnOnce(&str, usize) -> usize) -> usize {
    combine("text", first + second)
}

#[async_fn]
async fn closure_after_two_awaits(extra: usize, held: Loud) -> usize {
    apply(later(1).await, later(2).await, |text, sum| {
        drop(held);
        text.len() + sum + extra
    })
}

#[async_fn]
async fn use_all() -> (usize, bool, Vec<Box<dyn Debug>>) {
    let list: Vec<Box<dyn Debug>> = vec![Box::new(boxes().await), Box::new(later(4).await)];
    (measurer(1).await("abc"), matcher(vec![1]).await(&1), list)
}

pub fn main() {
    run(use_all());
    sweep(|| closure_after_two_awaits(1, Loud("held")));
}
