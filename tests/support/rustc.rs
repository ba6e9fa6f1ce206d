//! Runs rustc on a program that uses `coro_core`.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, str};

use serde_json::Value;

/// The crates that a program may use.
const CRATES: [&str; 2] = ["coro_core", "tokio"];

pub struct Rustc {
    /// The file that the examples link for each of `CRATES`.
    libraries: [PathBuf; CRATES.len()],
}

impl Rustc {
    pub fn new() -> Self {
        let output = Command::new(env!("CARGO"))
            .args(["build", "--quiet", "--example", "countdown", "--message-format=json"])
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .stderr(Stdio::inherit())
            .output()
            .unwrap();
        let lines = str::from_utf8(&output.stdout).unwrap().lines();
        let messages =
            Vec::from_iter(lines.map(|line| serde_json::from_str::<Value>(line).unwrap()));
        let libraries = CRATES.map(|name| {
            let artifact = messages.iter().find(|message| {
                message["reason"] == "compiler-artifact" && message["target"]["name"] == name
            });
            let artifact = artifact.unwrap_or_else(|| panic!("{name} should build"));
            artifact["filenames"][0].as_str().unwrap().into()
        });
        Self { libraries }
    }

    pub fn command(&self, edition: u16) -> Command {
        let mut command = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        command.arg(format!("--edition={edition}"));
        for (name, library) in CRATES.iter().zip(&self.libraries) {
            command.arg(format!("--extern={name}={}", library.display()));
            command.arg(format!("-Ldependency={}", library.parent().unwrap().display()));
        }
        command
    }
}
