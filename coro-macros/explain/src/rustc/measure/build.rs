//! Runs `cargo build` with full debug info, and leaves the crate's folder as it was.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Message};

use super::targets::Selection;
use super::wrapper::{self, SPLIT_DEBUGINFO};

/// What to pass on to cargo.
#[derive(Default, clap::Args)]
#[command(next_help_heading = "With --rustc")]
pub struct Build {
    /// Features to turn on, as for cargo
    #[arg(long, short = 'F', requires = "rustc")]
    pub features: Vec<String>,
    /// Turn on every feature
    #[arg(long, requires = "rustc")]
    pub all_features: bool,
    /// Leave the default features off
    #[arg(long, requires = "rustc")]
    pub no_default_features: bool,
    /// Also build the examples, tests and benchmarks, which may instantiate more
    #[arg(long, requires = "rustc")]
    pub all_targets: bool,
    /// Build here, not under coro-explain in your cache folder
    #[arg(long, value_name = "FOLDER", requires = "rustc")]
    pub target_dir: Option<PathBuf>,
}

impl Build {
    /// Gives the files that hold the code of the selected packages. Cargo's progress and rustc's
    /// errors go to standard error.
    pub(super) fn run(&self, selection: &Selection) -> Result<Vec<PathBuf>> {
        let mut command = self.command(selection)?;
        let lock = selection.workspace.join("Cargo.lock");
        let _new_lock = if lock.exists() {
            command.arg("--locked");
            None
        } else {
            Some(RemoveOnDrop(lock))
        };
        let mut cargo = command.stdout(Stdio::piped()).spawn().context("cannot run cargo")?;
        let output = BufReader::new(cargo.stdout.take().context("cannot read cargo's output")?);
        let mut files = Vec::new();
        for message in Message::parse_stream(output) {
            match message.context("cannot read cargo's output")? {
                Message::CompilerArtifact(artifact)
                    if selection.packages.iter().any(|p| p.id == artifact.package_id) =>
                {
                    files.extend(code_of(&artifact));
                }
                // Warnings are no part of the answer, and would bury an error.
                Message::CompilerMessage(message) if is_error(&message.message) => {
                    let text = message.message.rendered.unwrap_or_default();
                    _ = io::stderr().write_all(text.as_bytes());
                }
                _ => {}
            }
        }
        ensure!(
            cargo.wait().context("cannot wait for cargo")?.success(),
            "{} does not build, so rustc has laid out nothing; cargo says why above",
            selection.names()
        );
        Ok(files)
    }

    fn command(&self, selection: &Selection) -> Result<Command> {
        let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        command.current_dir(&selection.folder).args(["build", "--message-format=json"]);
        let folder = self.folder(selection)?;
        command.arg("--target-dir").arg(&folder).env("CARGO_BUILD_BUILD_DIR", &folder);
        command.args(&selection.arguments);
        command.args(self.features.iter().map(|features| format!("--features={features}")));
        command.args(self.all_features.then_some("--all-features"));
        command.args(self.no_default_features.then_some("--no-default-features"));
        command.args(self.all_targets.then_some("--all-targets"));
        command.args(selection.packages.iter().map(|package| format!("--package={}", package.id)));

        // Dependencies need no debug info: each unit describes every type that it uses.
        let profile = ["debug=false", "lto=false", &format!("split-debuginfo='{SPLIT_DEBUGINFO}'")];
        command.args(profile.map(|setting| format!("--config=profile.dev.{setting}")));
        command.env("CARGO_INCREMENTAL", "0");
        wrapper::install(&mut command)?;
        Ok(command)
    }

    /// One for each workspace, kept so that the next run is quick.
    fn folder(&self, selection: &Selection) -> Result<PathBuf> {
        if let Some(folder) = &self.target_dir {
            return std::path::absolute(folder).context("cannot use that --target-dir");
        }
        let cache = dirs::cache_dir().context("there is no cache folder; give --target-dir")?;
        let mut hasher = DefaultHasher::new();
        selection.workspace.hash(&mut hasher);
        let name = selection.workspace.file_name().unwrap_or_default().to_string_lossy();
        Ok(cache.join("coro-explain").join(format!("{name}-{:016x}", hasher.finish())))
    }
}

fn is_error(diagnostic: &cargo_metadata::diagnostic::Diagnostic) -> bool {
    use cargo_metadata::diagnostic::DiagnosticLevel::{Error, Ice};
    matches!(diagnostic.level, Error | Ice)
}

/// Of the files that cargo made for one target, the one with its DWARF.
fn code_of(artifact: &Artifact) -> Option<PathBuf> {
    if artifact.target.is_custom_build() {
        return None;
    }
    let ending = |wanted| artifact.filenames.iter().find(|file| file.extension() == Some(wanted));
    let file = ending("rlib").or(ending("dSYM")).or(artifact.executable.as_ref());
    Some(file.or(artifact.filenames.first())?.into())
}

/// Cargo cannot build without writing a lock file beside the manifest.
struct RemoveOnDrop(PathBuf);

impl Drop for RemoveOnDrop {
    fn drop(&mut self) {
        // If cargo failed early, there is none.
        _ = fs::remove_file(&self.0);
    }
}
