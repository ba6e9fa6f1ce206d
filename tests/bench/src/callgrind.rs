//! Counts instructions with valgrind's callgrind.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::cargo::output_of;

struct Count {
    instructions: f64,
    operations: f64,
}

fn count(program: &Path, work: &str, contender: &str, size: u64) -> Result<Count> {
    let mut command = Command::new("valgrind");
    command.args(["--tool=callgrind", "--callgrind-out-file=/dev/null"]).arg(program);
    let output = output_of(command.args([work, contender, &size.to_string()]))?;
    let report = String::from_utf8(output.stderr)?;
    let (_, collected) = report.split_once("Collected : ").context("callgrind gave no count")?;
    Ok(Count {
        instructions: collected.lines().next().unwrap_or_default().parse()?,
        operations: String::from_utf8(output.stdout)?.trim().parse()?,
    })
}

/// Runs the work at two sizes, so that the program's start and end cancel out.
pub fn per_operation(program: &Path, work: &str, contender: &str, size: u64) -> Result<f64> {
    let (small, large) =
        (count(program, work, contender, size)?, count(program, work, contender, 2 * size)?);
    Ok((large.instructions - small.instructions) / (large.operations - small.operations))
}
