//! The bodies under coro's macros. Each peer's are the same but for how it yields.

use coro_bench::support::later;
use coro_core::{async_fn, await_task, generator, yield_value};

use crate::Tree;

#[generator(yields = u64)]
pub fn count(limit: u64) {
    for number in 0..limit {
        yield_value!(number);
    }
}

/// It borrows its own local across each yield.
#[generator(yields = u64)]
pub fn word_lengths(text: &str) {
    let lower = text.to_ascii_lowercase();
    for word in lower.split(' ') {
        yield_value!(word.len() as u64);
    }
}

#[generator(yields = u64)]
pub fn walk(root: &Tree) {
    let mut stack = vec![root];
    while let Some(node) = stack.pop() {
        yield_value!(node.value);
        stack.extend(&node.children);
    }
}

#[async_fn(yields = u64)]
pub fn ticks(limit: u64) {
    for tick in 0..limit {
        await_task!(later(()));
        yield_value!(tick);
    }
}

/// Waits for four items at a time, and hands them out from a buffer.
#[async_fn(yields = u64)]
pub fn batches(limit: u64) {
    let mut batch = Vec::new();
    for first in (0..limit).step_by(4) {
        await_task!(later(()));
        batch.clear();
        batch.extend([first, first + 1, first + 2, first + 3]);
        for item in &batch {
            yield_value!(*item);
        }
    }
}
