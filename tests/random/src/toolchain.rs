//! Builds the libraries that bodies link, and calls rustc with them.

use std::env::{self, consts::DLL_PREFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tempfile::TempDir;

use crate::edition::Edition;

const SANITIZER: &str = "-Zsanitizer=address";

/// How the libraries and the bodies are built.
#[derive(Clone, Copy)]
pub struct Profile {
    pub inspect: bool,
    pub sanitize: bool,
    /// Whether the macro itself is optimised. The code that it writes never is.
    pub optimise_macro: bool,
    /// Whether the macro can be told to make a mistake. It needs `sanitize`.
    pub planted: bool,
}

pub struct Toolchain {
    profile: Profile,
    flags: Vec<OsString>,
    _prelude_folder: TempDir,
}

/// One of cargo's messages about a file that it built.
#[derive(Deserialize)]
struct Artifact {
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Metadata {
    target_directory: PathBuf,
}

impl Toolchain {
    /// `project` is the workspace whose `coro-core` is under test.
    pub fn build(project: &Path, profile: Profile) -> Result<Toolchain> {
        let files = build_core(project, profile)?;
        let core = files.iter().find(|file| file.ends_with("libcoro_core.rlib"));
        let core = core.context("cargo did not build libcoro_core.rlib")?;
        let native = format!("{DLL_PREFIX}coro_native");
        let native = files.iter().find(|file| {
            file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&native))
        });
        let native = native.context("cargo did not build coro-native")?;

        let folder = TempDir::with_prefix("coro-random-")?;
        let prelude = folder.path().join("libprelude.rlib");
        let mut rustc = rustc(profile, Edition::LATEST);
        rustc.args(["--crate-type=rlib", "--crate-name=prelude", "-Copt-level=1", "-o"]);
        rustc.arg(&prelude).arg(concat!(env!("CARGO_MANIFEST_DIR"), "/prelude/lib.rs"));
        output(&mut rustc).context("cannot build the prelude")?;

        let flag = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
        let mut flags = vec![
            flag("--extern=coro_core=", core),
            flag("--extern=coro_native=", native),
            flag("--extern=prelude=", &prelude),
        ];
        let mut folders: Vec<_> = files.iter().filter_map(|file| file.parent()).collect();
        folders.sort();
        folders.dedup();
        flags.extend(folders.into_iter().map(|folder| flag("-Ldependency=", folder)));
        Ok(Toolchain { profile, flags, _prelude_folder: folder })
    }

    pub fn rustc(&self, edition: Edition) -> Command {
        let mut command = rustc(self.profile, edition);
        command.args(&self.flags);
        command
    }
}

/// The files of `coro-core`, of the oracle's macros, and of all that they depend on.
fn build_core(project: &Path, profile: Profile) -> Result<Vec<PathBuf>> {
    let mut build = cargo(project);
    build.args(["build", "--quiet", "-p", "coro-core", "-p", "coro-native"]);
    build.arg("--message-format=json-render-diagnostics");
    build.args(profile.inspect.then_some("--features=coro-core/inspect"));
    if profile.optimise_macro {
        build.arg("--config=profile.dev.build-override.opt-level=1");
    }
    if profile.sanitize {
        // `--target` keeps the flag off proc-macros.
        build.arg("--target=host-tuple").env("RUSTC_BOOTSTRAP", "1").env("RUSTFLAGS", SANITIZER);
    }
    if profile.planted {
        // With `--target`, only this unstable table reaches a proc-macro.
        build.args(["-Zhost-config", "-Ztarget-applies-to-host"]);
        build.arg("--config=host.rustflags=['--cfg=coro_planted']");
    }
    if profile.sanitize || profile.optimise_macro {
        // A folder of its own, so that this build and ordinary ones do not undo each other.
        let metadata =
            output(cargo(project).args(["metadata", "--no-deps", "--format-version=1"]))?;
        let Metadata { target_directory } = serde_json::from_str(&metadata)?;
        let name = match profile {
            Profile { planted: true, .. } => "random-planted",
            Profile { sanitize: true, .. } => "random-sanitized",
            _ => "random-optimised",
        };
        build.arg("--target-dir").arg(target_directory.join(name));
    }
    let messages = output(&mut build).context("cannot build coro-core")?;
    let artifacts = messages.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok());
    Ok(artifacts.flat_map(|artifact| artifact.filenames).collect())
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{} failed", command.get_program().display());
    Ok(String::from_utf8(output.stdout)?)
}

fn cargo(project: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(project);
    command
}

fn rustc(profile: Profile, edition: Edition) -> Command {
    let mut command = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    command.arg(format!("--edition={edition}")).arg("--cap-lints=allow");
    if profile.sanitize {
        // `RUSTC_BOOTSTRAP` lets a stable compiler take `-Z`.
        command.arg(SANITIZER).env("RUSTC_BOOTSTRAP", "1");
    }
    command
}
