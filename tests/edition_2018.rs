//! What older editions have. Each program in `edition_2018/` checks itself against native async.

#[path = "support/rustc.rs"]
mod rustc;

use std::path::Path;
use std::process::Command;

#[test]
fn unreachable_borrows_its_lone_argument() {
    run("lone_argument");
}

#[test]
fn a_tail_by_value_follows_locals_that_are_gone() {
    run("tail_by_value");
}

fn run(name: &str) {
    let source =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/edition_2018/{name}.rs"));
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let mut rustc = rustc::Rustc::new().command(2018);
    assert!(rustc.arg(source).arg("-o").arg(&program).status().unwrap().success());
    let output = Command::new(program).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
