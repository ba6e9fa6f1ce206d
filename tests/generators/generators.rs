//! Conformance cases for generators and streams. As in `tests/conformance`, each is compiled twice
//! and must print the same both ways.

#![feature(async_iterator, coroutines, coroutine_trait, gen_blocks)]

#[macro_use]
#[path = "../conformance/cases.rs"]
mod declare;
#[path = "../conformance/compare.rs"]
mod compare;
mod drive;
#[path = "../conformance/support.rs"]
mod support;

use coro_core::block_on;

cases! {
    coro_core;
    cases {
        after_the_end
        borrow_across_yield
        early_drop
        generics
        inside_expression
        methods
        nested
        operand_temporaries
        panic_with_late_local
        panics
        question_mark
        stream
        unused_inputs
    }
}

#[test]
fn every_case_is_listed() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/cases")).unwrap();
    assert_eq!(folder.count(), LISTED.len());
}
