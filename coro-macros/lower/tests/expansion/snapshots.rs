//! Each file in `cases/` shows one idea. It is compiled and run, and its expansion is kept in
//! `snapshots/`.

use std::path::{Path, PathBuf};

use coro_core::block_on;
use expect_test::expect_file;

use crate::cases;
use crate::source::{Function, read, up_to_stop};

/// As much as a reader can take in at once.
const MOST_LINES: usize = 50;

fn path(folder: &str, case: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/expansion/{folder}/{case}.rs"))
}

#[track_caller]
fn assert_snapshot(case: &str) {
    let file = read(&path("cases", case)).unwrap();
    let expansion = Function::find(&file, None).and_then(Function::expanded).unwrap();
    expect_file![path("snapshots", case)].assert_eq(&expansion);
}

#[test]
fn a_loop_with_a_yield() {
    assert_eq!(block_on(cases::loop_with_yield::sum_of_squares(3)), 14);
    assert_snapshot("loop_with_yield");
}

#[test]
fn an_awaited_child() {
    assert_eq!(block_on(cases::await_child::total(20)), 25);
    assert_snapshot("await_child");
}

#[test]
fn a_borrowed_local() {
    assert_eq!(block_on(cases::borrowed_local::first_byte()), 7);
    assert_snapshot("borrowed_local");
}

#[test]
fn a_question_mark() {
    assert_eq!(block_on(cases::question_mark::double("21")), Ok(42));
    assert!(block_on(cases::question_mark::double("x")).is_err());
    assert_snapshot("question_mark");
}

#[test]
fn a_break_with_a_value() {
    assert_eq!(block_on(cases::break_with_value::odd_part_squared(12)), 9);
    assert_snapshot("break_with_value");
}

#[test]
fn ten_lines_with_a_loop_and_a_suspension_stay_short() {
    let file = read(&path("cases", "loop_with_yield")).unwrap();
    let function = Function::find(&file, None).unwrap();
    assert_eq!(function.as_written(&file).lines().count(), 10);
    let expansion = up_to_stop(&function.expanded().unwrap());
    let lines = expansion.lines().count();
    assert!(lines <= MOST_LINES, "{lines} lines:\n{expansion}");
}

#[test]
fn a_plain_loop_by_value_has_no_unsafe() {
    let file = read(&path("cases", "loop_with_yield")).unwrap();
    let expansion = Function::find(&file, None).and_then(Function::expanded).unwrap();
    assert!(expansion.contains("ByValue") && !expansion.contains("unsafe"), "{expansion}");
}
