//! What only edition 2018 has. Each program in `edition_2018/` checks itself against native async.

#[path = "support/rustc.rs"]
mod rustc;

use std::path::Path;
use std::process::Command;

#[test]
fn unreachable_borrows_its_lone_argument() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/edition_2018/lone_argument.rs");
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("lone_argument");
    let mut rustc = rustc::Rustc::new().command(2018);
    assert!(rustc.arg(source).arg("-o").arg(&program).status().unwrap().success());
    let output = Command::new(program).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
