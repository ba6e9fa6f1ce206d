//! The `coro-explain` command.

mod output;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use coro_explain::{Build, Code, Format, Pass, Replay, Report, Sizes, Source};

/// Parsing and lowering recurse, and the main thread's stack is small on some systems.
const STACK_BYTES: usize = 64 << 20;

/// Shows the state machine of each `#[async_fn]`, `#[generator]` or `async fn` in a Rust file.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A Rust file. With --replay, it stands in for the file that the recording names
    #[arg(required_unless_present = "replay")]
    file: Option<PathBuf>,
    /// Only this function: `name`, `Type::name` or `module::name`
    #[arg(conflicts_with = "replay")]
    function: Option<String>,
    /// The default follows the extension of --output, and is otherwise text
    #[arg(short, long)]
    format: Option<Format>,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show the real expansion too, and not only the outline
    #[arg(short, long, value_name = "HOW", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "folded", conflicts_with = "replay")]
    expand: Option<Code>,
    /// Show the form after each pass, or after one
    #[arg(long, value_name = "PASS", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "all", conflicts_with = "replay")]
    stage: Option<Pass>,
    /// Make a page that steps through a run recorded with CORO_RECORD
    #[arg(long, value_name = "RECORDING")]
    replay: Option<PathBuf>,
    /// Build the crate, and show the bytes of each future. FILE may be a crate's folder
    #[arg(long, conflicts_with_all = ["replay", "stage", "expand"])]
    rustc: bool,
    #[command(flatten)]
    build: Build,
}

impl Arguments {
    fn run(&self) -> Result<()> {
        match &self.replay {
            Some(recording) => self.replay(recording),
            None => self.explain(self.file.as_ref().context("no FILE was given")?),
        }
    }

    fn explain(&self, file: &Path) -> Result<()> {
        let format = self.format.or_else(|| format_of(self.output.as_ref()?));
        let format = format.unwrap_or(Format::Text);
        ensure!(
            self.stage.is_none() || matches!(format, Format::Text | Format::Html),
            "--stage shows code, so it needs the format text or html"
        );
        if self.rustc {
            return self.measure(file, format);
        }
        let report = Report::new(&Source::read(file)?, self.function.as_deref(), self.stage)?;
        let report = report.showing(self.expand.unwrap_or(Code::Outline));
        self.write(&report.render(format), &[file.to_owned()])?;
        let failures = report.failures();
        ensure!(failures.is_empty(), failures.join("\n"));
        Ok(())
    }

    fn measure(&self, file: &Path, format: Format) -> Result<()> {
        ensure!(
            matches!(format, Format::Text | Format::Html),
            "--rustc shows bytes, so it needs the format text or html"
        );
        let wanted = self.function.as_deref();
        let (sizes, report) = if Sizes::is_crate(file) {
            ensure!(wanted.is_none(), "to see one function, give its file in place of the crate");
            (Sizes::of_crate(file, &self.build)?, None)
        } else {
            let source = Source::read(file)?;
            // A function that our compiler refuses still has a layout.
            let report = Report::with_refusals(&source, wanted, None)?;
            (Sizes::of_file(&source, wanted, &self.build)?, Some(report))
        };
        let text = match format {
            Format::Html => sizes.page(report.as_ref()),
            _ => sizes.text(report.as_ref()),
        };
        self.write(&text, &[file.to_owned(), file.join("Cargo.toml")])?;
        ensure!(sizes.missing().is_empty(), sizes.missing().join("\n"));
        Ok(())
    }

    fn replay(&self, recording: &Path) -> Result<()> {
        ensure!(
            self.format.is_none_or(|format| format == Format::Html),
            "--replay makes only html; for a text trace, run the program with CORO_RECORD=-"
        );
        let replay = Replay::open(recording, self.file.as_deref())?;
        for notice in replay.notices() {
            complain("warning", notice);
        }
        self.write(&replay.render(), replay.inputs())
    }

    fn write(&self, text: &str, inputs: &[PathBuf]) -> Result<()> {
        match &self.output {
            Some(path) if path != Path::new("-") => output::save(text, path, inputs),
            _ => output::print(text),
        }
    }
}

fn format_of(output: &Path) -> Option<Format> {
    match output.extension()?.to_ascii_lowercase().to_str()? {
        "html" | "htm" => Some(Format::Html),
        "dot" | "gv" => Some(Format::Dot),
        "mmd" | "mermaid" => Some(Format::Mermaid),
        _ => None,
    }
}

fn complain(level: &str, message: &str) {
    for line in message.lines() {
        // If standard error is closed too, there is nobody left to tell.
        _ = writeln!(io::stderr(), "{level}: {line}");
    }
}

fn main() -> io::Result<ExitCode> {
    if let Some(status) = coro_explain::run_as_rustc_wrapper() {
        return status;
    }
    let arguments = Arguments::parse();
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || arguments.run())?;
    Ok(match worker.join() {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            complain("error", &format!("{error:#}"));
            ExitCode::FAILURE
        }
        Err(panic) => std::panic::resume_unwind(panic),
    })
}
