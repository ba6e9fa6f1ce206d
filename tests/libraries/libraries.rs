//! Conformance cases that need other crates. As in `tests/conformance`, each is compiled twice and
//! must print the same both ways.

#[macro_use]
#[path = "../conformance/cases.rs"]
mod cases;
#[path = "../conformance/compare.rs"]
mod compare;
mod printers;
#[path = "../conformance/support.rs"]
mod support;

use coro::block_on;

cases! {
    coro;
    macros {
        errors_move_locals
        errors_suspend
        instrument
        json_values
        log_fields
        pretty_assertions
        renamed_crate
        slog_logger
        tokio_macros
        tracing_fields
    }
}

#[test]
fn every_case_is_listed() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/macros")).unwrap();
    assert_eq!(folder.count(), LISTED.len());
}

#[test]
fn errors_are_as_recorded() {
    trybuild::TestCases::new().compile_fail("ui/*.rs");
}
