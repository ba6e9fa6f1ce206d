//! What older editions have. Each program in `edition_2018/` checks itself against native async, or is refused.

#[path = "support/rustc.rs"]
mod rustc;

use std::path::{Path, PathBuf};
use std::process::Command;

#[test]
fn unreachable_borrows_its_lone_argument() {
    run("lone_argument");
}

#[test]
fn a_copied_matcher_keeps_its_edition() {
    run("pattern_before_a_bar");
}

#[test]
fn a_tail_by_value_follows_locals_that_are_gone() {
    run("tail_by_value");
}

#[test]
fn a_tail_with_macros_cannot_outlive_what_it_borrows() {
    refuse("tail_outlives_its_local", "E0597");
}

#[test]
fn a_macro_in_a_tail_cannot_read_what_its_block_has_changed() {
    refuse("changed_before_a_tail_macro", "E0502");
}

fn refuse(name: &str, expected: &str) {
    let errors = String::from_utf8(compile(name).0.output().unwrap().stderr).unwrap();
    assert!(errors.contains(expected), "{errors}");
}

/// The command, and the program that it writes.
fn compile(name: &str) -> (Command, PathBuf) {
    let source =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/edition_2018/{name}.rs"));
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let mut rustc = rustc::Rustc::new().command(2018);
    rustc.arg(source).arg("-o").arg(&program);
    (rustc, program)
}

fn run(name: &str) {
    let (mut rustc, program) = compile(name);
    assert!(rustc.status().unwrap().success());
    let output = Command::new(program).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
