//! Iterates a generator or a stream once, for callgrind to count, and prints how many items it
//! gave, or for `step` how many resumes it took.
//!
//! rustc's own need `RUSTC_BOOTSTRAP` and `--cfg unstable`. Without those they are left out.

#![cfg_attr(unstable, feature(async_iterator, coroutines, coroutine_trait, gen_blocks))]

use std::hint::black_box;
use std::pin::{Pin, pin};

use coro_bench::harness::{drain, finish};
use coro_bench::{Sample, sum_below};
use coro_core::stream::{Stream, StreamExt};

mod coro;
mod libraries;
#[cfg(unstable)]
mod native;

pub struct Tree {
    value: u64,
    children: Vec<Tree>,
}

impl Tree {
    /// Holds each number below `count` that descends from `value`, four to a parent.
    fn new(value: u64, count: u64) -> Self {
        let children = (4 * value + 1..count).take(4).map(|child| Self::new(child, count));
        Self { value, children: children.collect() }
    }
}

/// Every contender shares this loop, and may be inlined into it. Each item is used, so the loop
/// cannot become a formula.
#[inline(always)]
fn sum(items: impl IntoIterator<Item = u64>) -> u64 {
    let mut sum = 0;
    for item in items {
        sum += black_box(item);
    }
    sum
}

/// The stream may be inlined into the task that takes its items.
fn sum_stream(items: impl Stream<Item = u64>) -> u64 {
    let task: Pin<&mut dyn Future<Output = u64>> = pin!(async {
        let (mut items, mut sum) = (pin!(items), 0);
        while let Some(item) = items.next().await {
            sum += black_box(item);
        }
        sum
    });
    finish(task).0
}

/// Gives each contender a function of its own, so that none affects how another is compiled.
#[inline(never)]
fn apart(work: impl FnOnce() -> u64) -> u64 {
    work()
}

fn main() {
    const WORDS: [&str; 4] = ["a", "lazy", "state", "machine"];
    const NODES: u64 = 1000;

    let sample = Sample::from_arguments();
    let count = sample.size;
    // The inputs have one size and are walked many times, so that making them cancels out.
    let text = WORDS.repeat(NODES as usize / WORDS.len()).join(" ");
    let (text, tree) = (black_box(&*text), &black_box(Tree::new(0, NODES)));
    let passes = count / NODES;
    macro_rules! each_pass {
        ($work:expr) => {
            (0..passes).map(|_| apart(|| $work)).sum()
        };
    }
    let mut operations = count;
    let mut resumed = |(sum, resumes)| {
        operations = resumes;
        sum
    };
    let result = match (&*sample.work, &*sample.contender) {
        ("count", "coro") => apart(|| sum(coro::count(count))),
        ("words", "coro") => each_pass!(sum(pin!(coro::word_lengths(text)))),
        ("tree", "coro") => each_pass!(sum(pin!(coro::walk(tree)))),
        ("stream", "coro") => sum_stream(coro::ticks(count)),
        ("step", "coro") => resumed(drain(pin!(coro::batches(count)))),
        ("count", "genawaiter") => apart(|| libraries::sum_count(count)),
        ("words", "genawaiter") => each_pass!(libraries::sum_word_lengths(text)),
        ("tree", "genawaiter") => each_pass!(libraries::sum_walk(tree)),
        ("stream", "async-stream") => sum_stream(libraries::ticks(count)),
        #[cfg(unstable)]
        ("count", "native") => apart(|| sum(native::count(count))),
        #[cfg(unstable)]
        ("words", "native") => each_pass!(sum(native::items(pin!(native::word_lengths(text))))),
        #[cfg(unstable)]
        ("tree", "native") => each_pass!(sum(native::walk(tree))),
        #[cfg(unstable)]
        ("stream", "native") => sum_stream(native::ticks(count)),
        #[cfg(unstable)]
        ("step", "native") => resumed(drain(pin!(native::batches(count)))),
        _ => sample.unknown(),
    };
    let expected = match &*sample.work {
        "words" => passes * text.bytes().filter(|&byte| byte != b' ').count() as u64,
        "tree" => passes * sum_below(NODES),
        _ => sum_below(count),
    };
    assert_eq!(result, expected);
    println!("{operations}");
}
