//! Builds the libraries that bodies link, and calls rustc with them.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tempfile::TempDir;

pub struct Toolchain {
    flags: Vec<OsString>,
    _prelude_folder: TempDir,
}

/// One of cargo's messages about a file that it built.
#[derive(Deserialize)]
struct Artifact {
    filenames: Vec<PathBuf>,
}

impl Toolchain {
    /// `project` is the workspace whose `coro-core` is under test.
    pub fn build(project: &Path, inspect: bool) -> Result<Toolchain> {
        let built = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
            .args([
                "build",
                "--quiet",
                "-p",
                "coro-core",
                "--message-format=json-render-diagnostics",
            ])
            .args(inspect.then_some("--features=inspect"))
            .current_dir(project)
            .stderr(Stdio::inherit())
            .output()
            .with_context(|| format!("cannot run cargo in {}", project.display()))?;
        ensure!(built.status.success(), "cannot build coro-core");
        let files: Vec<_> = String::from_utf8(built.stdout)?
            .lines()
            .filter_map(|line| serde_json::from_str::<Artifact>(line).ok())
            .flat_map(|artifact| artifact.filenames)
            .collect();
        let core = files.iter().find(|file| file.ends_with("libcoro_core.rlib"));
        let core = core.context("cargo did not build libcoro_core.rlib")?;

        let folder = TempDir::with_prefix("coro-random-")?;
        let prelude = folder.path().join("libprelude.rlib");
        let status = rustc()
            .args(["--crate-type=rlib", "--crate-name=prelude", "-Copt-level=1", "-o"])
            .arg(&prelude)
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/prelude/lib.rs"))
            .status()
            .context("cannot run rustc")?;
        ensure!(status.success(), "cannot build the prelude");

        let flag = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
        let mut flags =
            vec![flag("--extern=coro_core=", core), flag("--extern=prelude=", &prelude)];
        let mut folders: Vec<_> = files.iter().filter_map(|file| file.parent()).collect();
        folders.sort();
        folders.dedup();
        flags.extend(folders.into_iter().map(|folder| flag("-Ldependency=", folder)));
        Ok(Toolchain { flags, _prelude_folder: folder })
    }

    pub fn rustc(&self) -> Command {
        let mut command = rustc();
        command.args(&self.flags);
        command
    }
}

fn rustc() -> Command {
    let mut command = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    command.args(["--edition=2024", "--cap-lints=allow"]);
    command
}
