//! The bodies under `genawaiter` and `async-stream`.
//!
//! `genawaiter`'s generators on the stack are its fastest. They cannot be returned, so each is summed
//! where it is made.

use coro_bench::support::later;
use coro_core::stream::Stream;
use genawaiter::stack::let_gen_using;

use crate::{Tree, sum};

pub fn sum_count(limit: u64) -> u64 {
    let_gen_using!(items, |co| async move {
        for number in 0..limit {
            co.yield_(number).await;
        }
    });
    sum(items)
}

pub fn sum_word_lengths(text: &str) -> u64 {
    let_gen_using!(items, |co| async move {
        let lower = text.to_ascii_lowercase();
        for word in lower.split(' ') {
            co.yield_(word.len() as u64).await;
        }
    });
    sum(items)
}

pub fn sum_walk(root: &Tree) -> u64 {
    let_gen_using!(items, |co| async move {
        let mut stack = vec![root];
        while let Some(node) = stack.pop() {
            co.yield_(node.value).await;
            stack.extend(&node.children);
        }
    });
    sum(items)
}

pub fn ticks(limit: u64) -> impl Stream<Item = u64> {
    async_stream::stream! {
        for tick in 0..limit {
            later(()).await;
            yield tick;
        }
    }
}
