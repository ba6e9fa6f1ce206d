//! The bodies as rustc's unstable generators.

use std::async_iter::AsyncIterator;
use std::ops::{Coroutine, CoroutineState};
use std::pin::Pin;
use std::task::{Context, Poll};

use coro_bench::support::later;
use coro_core::stream::Stream;

use crate::Tree;

pub fn count(limit: u64) -> impl Iterator<Item = u64> {
    gen move {
        for number in 0..limit {
            yield number;
        }
    }
}

/// A `gen` block may not borrow its own local across a yield.
pub fn word_lengths(text: &str) -> impl Coroutine<Yield = u64, Return = ()> {
    #[coroutine]
    static move || {
        let lower = text.to_ascii_lowercase();
        for word in lower.split(' ') {
            yield word.len() as u64;
        }
    }
}

pub fn walk(root: &Tree) -> impl Iterator<Item = u64> {
    gen move {
        let mut stack = vec![root];
        while let Some(node) = stack.pop() {
            yield node.value;
            stack.extend(&node.children);
        }
    }
}

pub fn ticks(limit: u64) -> impl Stream<Item = u64> {
    let items = async gen move {
        for tick in 0..limit {
            later(()).await;
            yield tick;
        }
    };
    AsStream { items }
}

pub fn batches(limit: u64) -> impl Stream<Item = u64> {
    let items = async gen move {
        let mut batch = Vec::new();
        for first in (0..limit).step_by(4) {
            later(()).await;
            batch.clear();
            batch.extend([first, first + 1, first + 2, first + 3]);
            for item in &batch {
                yield *item;
            }
        }
    };
    AsStream { items }
}

pub fn items<C: Coroutine<Return = ()>>(
    mut coroutine: Pin<&mut C>,
) -> impl Iterator<Item = C::Yield> {
    std::iter::from_fn(move || match coroutine.as_mut().resume(()) {
        CoroutineState::Yielded(item) => Some(item),
        CoroutineState::Complete(()) => None,
    })
}

struct AsStream<I> {
    items: I,
}

impl<I: AsyncIterator> Stream for AsStream<I> {
    type Item = I::Item;

    #[inline(always)]
    fn poll_next(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<I::Item>> {
        // SAFETY: nothing moves `items` out.
        unsafe { self.map_unchecked_mut(|this| &mut this.items) }.poll_next(cx)
    }
}
