//! Counts instructions with valgrind's callgrind.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::cargo::text_of;

struct Count {
    instructions: f64,
    operations: f64,
}

/// Adds up a profile, without the harness's loops and the waker's body. They would add the same to each
/// contender, and so pull every ratio towards 1.
///
/// A line of costs is a position and a count. After `calls=`, it has the cost of the callee, which is
/// also listed under the callee's own name.
fn own_instructions(profile: &str) -> Result<u64> {
    let (mut total, mut in_waker, mut is_harness, mut calls) = (0, 0, false, None);
    for line in profile.lines() {
        if let Some(function) = line.strip_prefix("fn=") {
            is_harness = function.contains("harness");
        } else if let Some(call) = line.strip_prefix("calls=") {
            calls = Some(call.split(' ').next().unwrap_or_default().parse::<u64>()?);
        } else if line.starts_with(|first: char| first.is_ascii_digit()) {
            let cost: u64 = line.split(' ').nth(1).unwrap_or("0").parse()?;
            match calls.take() {
                // `Waker::noop()` has no name of its own, and is the callee that only returns.
                Some(calls) if calls == cost => in_waker += cost,
                None if !is_harness => total += cost,
                _ => {}
            }
        }
    }
    total.checked_sub(in_waker).filter(|&own| own > 0).context("callgrind gave no count")
}

fn count(program: &Path, work: &str, contender: &str, size: u64) -> Result<Count> {
    let profile = tempfile::NamedTempFile::new()?;
    let mut command = Command::new("valgrind");
    command.args(["--tool=callgrind", "--compress-strings=no", "--compress-pos=no"]);
    command.arg(format!("--callgrind-out-file={}", profile.path().display())).arg(program);
    let operations = text_of(command.args([work, contender, &size.to_string()]))?;
    Ok(Count {
        instructions: own_instructions(&fs::read_to_string(profile.path())?)? as f64,
        operations: operations.trim().parse()?,
    })
}

/// Runs the work at two sizes, so that the program's start and end cancel out.
pub fn per_operation(program: &Path, work: &str, contender: &str, size: u64) -> Result<f64> {
    let (small, large) =
        (count(program, work, contender, size)?, count(program, work, contender, 2 * size)?);
    Ok((large.instructions - small.instructions) / (large.operations - small.operations))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_harness_and_the_waker_are_left_out() {
        let profile = "fn=coro_bench::harness::finish\n0 60\ncfn=poll\ncalls=10 0\n0 310\n\
                       fn=poll\n0 280\ncfn=call_once\ncalls=10 0\n0 10\n0 20\n\
                       fn=call_once\n0 10\n\ntotals: 370\n";
        assert_eq!(own_instructions(profile).unwrap(), 300);
    }
}
