//! Each row of `docs/porting.md` for protothreads: a port prints what its C original does.

// On Unix rustc links with `cc`, so this needs nothing that Rust does not.
#![cfg(unix)]
#![forbid(unsafe_code)]

/// A test for each row, which compares the port's transcript with that of the C file of this module.
macro_rules! rows {
    ($source:literal: $($row:ident => $transcript:expr,)*) => {
        mod rows {
            use super::*;

            static ORIGINAL: std::sync::LazyLock<std::path::PathBuf> =
                std::sync::LazyLock::new(|| $crate::compile($source));
            $(
                #[test]
                fn $row() {
                    assert_eq!($transcript, $crate::transcript(&ORIGINAL, stringify!($row)));
                }
            )*
        }
    };
}

mod board;
mod contiki;
mod control_flow;
mod protothreads;
mod putty;

use std::path::{Path, PathBuf};
use std::process::Command;

fn compile(source: &str) -> PathBuf {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(source).with_extension("original");
    let status = Command::new("cc")
        .args(["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-o"])
        .arg(&program)
        .arg(Path::new("tests/porting").join(source))
        .status();
    assert!(status.expect("cc should start").success());
    program
}

fn transcript(program: &Path, row: &str) -> String {
    let output = Command::new(program).arg(row).output().unwrap();
    assert!(output.status.success() && !output.stdout.is_empty(), "the C has no row `{row}`");
    String::from_utf8(output.stdout).unwrap()
}
