//! Compiles many bodies as one program, and finds out for each whether it compiles and what it does.
//!
//! Each body is a file of its own, so an error's span names its body. Those with errors are taken
//! out and the rest compiled again: a body counts as accepted only in a build that succeeded.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Deserialize;
use tempfile::TempDir;

use crate::edition::Edition;
use crate::print::Side;
use crate::process::{self, Finished};
use crate::toolchain::Toolchain;

const COMPILE_PATIENCE: Duration = Duration::from_secs(600);

/// The first error in a body.
#[derive(Clone)]
pub struct Error {
    /// The code and the message, without the names that differ from body to body.
    pub summary: String,
    pub rendered: String,
}

pub enum Outcome {
    Rejected(Error),
    /// The macro or rustc panicked, hung, or failed without pointing at the body.
    CompilerFailed(Error),
    Ran(Finished),
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    code: Option<Code>,
    spans: Vec<Span>,
    children: Vec<Diagnostic>,
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Span {
    fn body(&self) -> Option<usize> {
        let number = self.file_name.strip_prefix("body").and_then(|name| name.strip_suffix(".rs"));
        number
            .and_then(|number| number.parse().ok())
            .or_else(|| self.expansion.as_ref()?.span.body())
    }
}

impl Diagnostic {
    /// A failed `const` assertion names the body only in a note.
    fn body(&self) -> Option<usize> {
        self.spans.iter().find_map(Span::body).or_else(|| self.children.iter().find_map(Self::body))
    }

    fn outcome(self) -> Outcome {
        let crashed =
            ["custom attribute panicked", "proc macro panicked"].contains(&&*self.message);
        let code = self.code.map(|code| code.code + ": ").unwrap_or_default();
        let summary = code + &without_names(&self.message);
        let error = Error { summary, rendered: self.rendered.unwrap_or_default() };
        if crashed { Outcome::CompilerFailed(error) } else { Outcome::Rejected(error) }
    }
}

/// Blanks out each `quoted` piece that has a digit, as the names of all generated locals do.
fn without_names(message: &str) -> String {
    let is_name = |index: usize, piece: &str| {
        index % 2 == 1 && (piece.contains(char::is_numeric) || piece.contains("self"))
    };
    let pieces = message.split('`').enumerate();
    Vec::from_iter(pieces.map(|(index, piece)| if is_name(index, piece) { "_" } else { piece }))
        .join("`")
}

pub struct Batch<'a> {
    pub toolchain: &'a Toolchain,
    pub side: Side,
    pub edition: Edition,
    /// The top of the program, which each module can import from.
    pub preamble: String,
    pub drop_panics: bool,
    /// How long one module may run.
    pub patience: Duration,
    /// The mistake that the macro is told to make.
    pub planted: Option<&'a str>,
}

impl Batch<'_> {
    /// One outcome for each module, in order. A module is the text of a file with a `pub fn main`.
    pub fn outcomes(&self, modules: &[String]) -> Result<Vec<Outcome>> {
        let folder = TempDir::with_prefix("coro-random-")?;
        for (index, module) in modules.iter().enumerate() {
            let source = format!("use super::*;\n{module}");
            fs::write(folder.path().join(format!("body{index}.rs")), source)?;
        }
        let mut outcomes = BTreeMap::new();
        self.settle(&folder, (0..modules.len()).collect(), &mut outcomes)?;
        Ok(outcomes.into_values().collect())
    }

    fn settle(
        &self,
        folder: &TempDir,
        mut open: Vec<usize>,
        outcomes: &mut BTreeMap<usize, Outcome>,
    ) -> Result<()> {
        while !open.is_empty() {
            let compiled = self.compile(folder, &open)?;
            if compiled.succeeded() {
                for index in open {
                    outcomes.insert(index, Outcome::Ran(self.run(folder, index)?));
                }
                return Ok(());
            }
            // Any other status is a crash, whose diagnostics prove nothing.
            let is_rejection = compiled.status.is_some_and(|status| status.code() == Some(1));
            let count = open.len();
            for error in errors(&compiled).filter(|_| is_rejection) {
                if let Some(index) = error.body() {
                    outcomes.entry(index).or_insert_with(|| error.outcome());
                }
            }
            open.retain(|index| !outcomes.contains_key(index));
            if open.len() < count {
                continue;
            }
            if let [index] = open[..] {
                let summary = format!("rustc: {}", compiled.ending());
                outcomes.insert(
                    index,
                    Outcome::CompilerFailed(Error { summary, rendered: rendered(&compiled) }),
                );
                return Ok(());
            }
            let empty = self.compile(folder, &[])?;
            if !empty.succeeded() {
                bail!("a program without bodies does not compile:\n{}", rendered(&empty));
            }
            // Nothing says which body is at fault, so halve the batch.
            self.settle(folder, open.split_off(count / 2), outcomes)?;
        }
        Ok(())
    }

    fn compile(&self, folder: &TempDir, indices: &[usize]) -> Result<Finished> {
        let mut source = self.preamble.clone();
        source.extend(indices.iter().map(|index| format!("mod body{index};\n")));
        source += "fn main() {\n    match std::env::args().nth(1).unwrap().as_str() {\n";
        source.extend(
            indices.iter().map(|index| format!("        \"{index}\" => body{index}::main(),\n")),
        );
        source += "        _ => unreachable!(),\n    }\n}\n";
        fs::write(folder.path().join("main.rs"), source)?;
        let mut rustc = self.toolchain.rustc(self.edition);
        if self.side == Side::Native {
            // It lets a stable compiler take `gen` blocks and coroutines.
            rustc.env("RUSTC_BOOTSTRAP", "1");
        }
        rustc.envs(self.planted.map(|mistake| ("CORO_PLANTED", mistake)));
        rustc.current_dir(folder).args([
            "main.rs",
            "--error-format=json",
            "-Ccodegen-units=1",
            "-Cstrip=debuginfo",
        ]);
        process::run(&mut rustc, folder.path(), COMPILE_PATIENCE)
    }

    fn run(&self, folder: &TempDir, index: usize) -> Result<Finished> {
        let mut program = Command::new(folder.path().join("main"));
        program.arg(index.to_string()).args((!self.drop_panics).then_some("--no-drop-panics"));
        // Bodies leak on purpose. Without `--sanitize`, nothing reads this.
        program.env("ASAN_OPTIONS", "detect_leaks=0:detect_stack_use_after_return=1");
        process::run(&mut program, folder.path(), self.patience)
    }
}

fn errors(compiled: &Finished) -> impl Iterator<Item = Diagnostic> {
    let mut errors = Vec::<Diagnostic>::new();
    for line in compiled.stderr.lines() {
        match (serde_json::from_str::<Diagnostic>(line), errors.last_mut()) {
            (Ok(error), _) if error.level == "error" => errors.push(error),
            // In a generic function, a failed `const` assertion is followed by a note of the caller.
            (Ok(note), Some(error)) if note.level == "note" => error.children.push(note),
            _ => {}
        }
    }
    errors.into_iter()
}

/// All that rustc said, as it would print it for a person.
fn rendered(compiled: &Finished) -> String {
    let render = |line: &str| serde_json::from_str::<Diagnostic>(line).ok()?.rendered;
    compiled
        .stderr
        .lines()
        .map(|line| render(line).unwrap_or_else(|| format!("{line}\n")))
        .collect()
}
