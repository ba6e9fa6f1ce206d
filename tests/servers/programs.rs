//! Builds the examples, and waits for them with a limit.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// With this test's features, so that cargo has the library already.
static EXECUTABLES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--quiet", "--message-format=json-render-diagnostics"])
        .args(["--example=echo", "--example=http_get", "--features=net,threads"])
        .args(cfg!(feature = "uring").then_some("--features=uring"))
        .args(cfg!(feature = "inspect").then_some("--features=inspect"))
        .args(cfg!(feature = "embedded").then_some("--features=embedded"))
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(Stdio::inherit());
    let output = cargo.output().expect("cargo should start");
    assert!(output.status.success(), "the examples should build");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let executable = |message: serde_json::Value| message["executable"].as_str().map(PathBuf::from);
    messages.map(Result::unwrap).filter_map(executable).collect()
});

pub fn example(name: &str) -> &'static Path {
    EXECUTABLES.iter().find(|path| path.ends_with(name)).expect("cargo should name the example")
}

#[track_caller]
pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !done() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// A child process that does not outlive its test.
pub struct Process(pub std::process::Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn random_bytes(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}
