//! Runs child processes: for a limited time, and several at once.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use wait_timeout::ChildExt;

pub struct Finished {
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// The sanitizer's name for the fault that it reported.
    pub fn sanitizer_fault(&self) -> Option<&str> {
        self.stderr.split_once("SUMMARY: AddressSanitizer: ")?.1.split_whitespace().next()
    }

    pub fn ending(&self) -> String {
        self.status.map_or("timed out".to_owned(), |status| status.to_string())
    }
}

/// The output goes through files in `folder`, since a full pipe would block the child.
pub fn run(command: &mut Command, folder: &Path, patience: Duration) -> Result<Finished> {
    let (stdout, stderr) = (folder.join("stdout"), folder.join("stderr"));
    command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    let status = child.wait_timeout(patience)?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Finished { status, stdout: read(stdout)?, stderr: read(stderr)? })
}

/// The result of `work` for each input, in order, from `jobs` threads.
pub fn in_parallel<Input: Sync, Output: Send>(
    jobs: usize,
    inputs: &[Input],
    work: impl Fn(&Input) -> Result<Output> + Sync,
) -> Result<Vec<Output>> {
    let mut results: Vec<_> = inputs.iter().map(|_| None).collect();
    let queue = Mutex::new(inputs.iter().zip(&mut results));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| {
                while let Some((input, result)) = next() {
                    *result = Some(work(input));
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}
