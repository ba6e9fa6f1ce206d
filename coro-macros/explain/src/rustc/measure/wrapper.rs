//! Stands between cargo and rustc, to have the last word on the flags that would hide a layout.
//!
//! Such a flag can come from a profile, a package's own profile, `RUSTFLAGS`, or one of several
//! `rustflags` in cargo's configuration. rustc obeys the last that it is given. So cargo runs this
//! program in place of rustc for the members of the workspace, as it does for clippy.

use std::env;
use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

/// The variable that tells this program that cargo has started it.
const IS_WRAPPER: &str = "CORO_EXPLAIN_IS_RUSTC_WRAPPER";

/// A linked program on macOS has DWARF of its own only in a `.dSYM` folder.
pub(super) const SPLIT_DEBUGINFO: &str = if cfg!(target_os = "macos") { "packed" } else { "off" };

/// Makes `cargo` run this program in place of rustc.
pub(super) fn install(cargo: &mut Command) -> Result<()> {
    // A wrapper that started another build would go on starting them for ever.
    ensure!(env::var_os(IS_WRAPPER).is_none(), "`main` must begin with `run_as_rustc_wrapper`");
    let program = env::current_exe().context("cannot find this program's own file")?;
    cargo.env("RUSTC_WORKSPACE_WRAPPER", program).env(IS_WRAPPER, "1");
    Ok(())
}

/// Runs rustc and gives its status, if cargo started this program for that. A program that measures
/// [`Sizes`](crate::Sizes) calls this first in its `main`.
pub fn run_as_rustc_wrapper() -> Option<std::io::Result<ExitCode>> {
    env::var_os(IS_WRAPPER)?;
    let arguments = Vec::from_iter(env::args_os().skip(1));
    let (rustc, flags) = arguments.split_first()?;
    let status = Command::new(rustc).args(flags).args(overrides(flags)).status();
    Some(status.map(|status| if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }))
}

fn overrides(flags: &[OsString]) -> Vec<String> {
    // The empty prefix matches every path, and so undoes any other remapping.
    let always = ["-Cdebuginfo=2", "-Copt-level=0", "-Cstrip=none", "--remap-path-prefix=="];
    let mut overrides = Vec::from(always.map(String::from));
    // Some targets refuse this flag, so it is given only where it is needed. rustc also takes `_`.
    if flags.iter().any(|flag| flag.to_string_lossy().replace('_', "-").contains("split-debuginfo"))
    {
        overrides.push(format!("-Csplit-debuginfo={SPLIT_DEBUGINFO}"));
    }
    overrides
}
