//! Builds and runs other programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::rows::Program;

pub const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

const JSON: &str = "--message-format=json-render-diagnostics";

/// The README's example as it would be written for tokio.
const COUNTDOWN_ON_TOKIO: &str = include_str!("bodies/countdown_on_tokio.rs");

pub fn repository() -> PathBuf {
    Path::new(PACKAGE).join("../..")
}

pub fn output_of(command: &mut Command) -> Result<Output> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?}: {}\n{complaint}", output.status);
    Ok(output)
}

pub fn text_of(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(output_of(command)?.stdout)?)
}

fn cargo_in(folder: impl AsRef<Path>) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(folder);
    command
}

/// Runs a build with `JSON`, and gives the path of the last program that it made.
fn executable(build: &mut Command) -> Result<PathBuf> {
    let messages = text_of(build)?;
    let path =
        |line| Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.into());
    messages.lines().rev().find_map(path).context("the build made no program")
}

pub fn build(Program { name, features, is_unstable }: Program) -> Result<PathBuf> {
    let mut build = cargo_in(PACKAGE);
    build.args(["rustc", "--release", "--bin", name, "--features", features, JSON]);
    if is_unstable {
        // Some build scripts watch the variable, so a directory of its own saves rebuilding the rest.
        build.env("RUSTC_BOOTSTRAP", name);
        build.args(["--target-dir", "target/unstable", "--", "--cfg", "unstable"]);
    }
    executable(&mut build)
}

pub fn build_conformance() -> Result<PathBuf> {
    executable(cargo_in(repository()).args(["build", "--test", "conformance", JSON]))
}

/// Times a debug build of a new package, with its dependencies downloaded but not yet compiled.
pub fn cold_build(contender: &str) -> Result<Duration> {
    let (dependency, source) = match contender {
        "coro" => (
            format!("coro-core = {{ path = {:?} }}", repository().join("coro-core")),
            fs::read_to_string(repository().join("examples/countdown.rs"))?,
        ),
        _ => (
            r#"tokio = { version = "1", features = ["macros", "rt"] }"#.to_owned(),
            COUNTDOWN_ON_TOKIO.to_owned(),
        ),
    };
    let folder = tempfile::tempdir()?;
    let package = "[package]\nname = 'countdown'\nedition = '2024'\n[workspace]\n[dependencies]\n";
    fs::write(folder.path().join("Cargo.toml"), format!("{package}{dependency}\n"))?;
    fs::copy(Path::new(PACKAGE).join("Cargo.lock"), folder.path().join("Cargo.lock"))?;
    fs::create_dir(folder.path().join("src"))?;
    fs::write(folder.path().join("src/main.rs"), source)?;
    output_of(cargo_in(&folder).arg("fetch"))?;

    // A wrapper could be a cache, and the build would not be cold.
    let mut build = cargo_in(&folder);
    build.args(["build", "--offline", "--target-dir", "target"]).env("RUSTC_WRAPPER", "");
    let start = Instant::now();
    output_of(&mut build)?;
    Ok(start.elapsed())
}
