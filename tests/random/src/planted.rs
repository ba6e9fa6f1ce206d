//! Runs the conformance cases on a compiler that makes a mistake on purpose. The mistakes are in
//! `coro-macros/lower/src/planted.rs`.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::batch::{Batch, Outcome};
use crate::edition::Edition;
use crate::print::Side;
use crate::process::{Finished, in_parallel};
use crate::toolchain::Toolchain;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../conformance");

/// It is short, since a mistake can make a loop that prints for ever.
const PATIENCE: Duration = Duration::from_secs(3);

/// The lowered twin checks the passes that make these.
const HARMLESS: [&str; 13] = [
    "names-mean-the-older-local",
    "every-type-is-a-number",
    "every-type-is-owned",
    "every-use-is-the-last",
    "no-use-is-the-last",
    "no-temporary-is-extended",
    "temporaries-stay-on-the-stack",
    "operands-are-read-late",
    "a-call-runs-twice",
    "an-assignment-is-lost",
    "locals-drop-oldest-first",
    "inner-locals-outlive-their-block",
    "the-oldest-local-ends-early",
];

/// The layout is trusted. Its mistake shows that this run can see a memory error.
const HARMFUL: &str = "live-slots-overlap";

struct Case {
    name: String,
    module: String,
}

/// What a mistake did to the cases.
#[derive(Default)]
struct Effect {
    same: usize,
    /// The names of those cases.
    refused: Vec<String>,
    wrong: usize,
    /// Each is a case's name with its fault.
    memory_errors: Vec<String>,
}

pub fn run(toolchain: &Toolchain, folders: &str, jobs: usize) -> Result<()> {
    let cases = cases(folders)?;
    let modules = Vec::from_iter(cases.iter().map(|case| case.module.clone()));
    let outcomes = |side, planted| {
        let macros = if side == Side::Native { "coro_native" } else { "coro_core" };
        let preamble = format!(
            "#[path = {:?}] mod support;\nuse {macros}::{{async_fn, await_task, yield_now}};\n",
            format!("{CASES}/support.rs")
        );
        let (edition, patience) = (Edition::LATEST, PATIENCE);
        Batch { toolchain, side, edition, preamble, drop_panics: true, patience, planted }
            .outcomes(&modules)
    };
    let native = outcomes(Side::Native, None)?;
    let mistakes = Vec::from_iter(["none"].into_iter().chain(HARMLESS).chain([HARMFUL]));
    let effects = in_parallel(jobs, &mistakes, |&mistake| {
        Ok(Effect::of(&cases, &native, outcomes(Side::Macro, Some(mistake))?))
    })?;

    println!("{:<34} same  refused  wrong  memory errors", "mistake");
    let mut failures = Vec::new();
    for (mistake, effect) in mistakes.into_iter().zip(effects) {
        let Effect { same, refused: names, wrong, memory_errors } = effect;
        let refused = names.len();
        println!("{mistake:<34}{same:>5}{refused:>9}{wrong:>7}{:>15}", memory_errors.len());
        let problem = match mistake {
            HARMFUL => memory_errors.is_empty().then(|| "no memory error was seen".to_owned()),
            _ if !memory_errors.is_empty() => Some(memory_errors.join(", ")),
            "none" => (refused + wrong > 0).then(|| {
                format!("{wrong} cases are wrong as they are, and these are refused: {names:?}")
            }),
            _ => {
                (refused + wrong == 0 && folders == "all").then(|| "it changed no case".to_owned())
            }
        };
        failures.extend(problem.map(|problem| format!("{mistake}: {problem}")));
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

/// A case with `unsafe` of its own is left out, since a wrong result may break what it relies on.
fn cases(folders: &str) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for folder in fs::read_dir(CASES)? {
        let folder = folder?.path();
        let is_chosen = folders == "all" || folders.split(',').any(|name| folder.ends_with(name));
        if !is_chosen || !folder.is_dir() {
            continue;
        }
        for file in fs::read_dir(&folder)? {
            let file = file?.path();
            if file.extension() != Some("rs".as_ref()) {
                continue;
            }
            let source = fs::read_to_string(&file)?;
            let name = file.strip_prefix(Path::new(CASES))?.display().to_string();
            let module = format!(
                "mod case {{\n{source}}}\npub fn main() {{ support::run_and_cancel_everywhere(case::main) }}\n"
            );
            cases.extend((!source.contains("unsafe {")).then_some(Case { name, module }));
        }
    }
    ensure!(!cases.is_empty(), "no conformance case is in `{folders}`");
    Ok(cases)
}

impl Effect {
    /// A case that native async does not compile belongs to another edition.
    fn of(cases: &[Case], native: &[Outcome], lowered: Vec<Outcome>) -> Effect {
        let mut effect = Effect::default();
        for ((case, native), lowered) in cases.iter().zip(native).zip(lowered) {
            let Outcome::Ran(native) = native else { continue };
            let Outcome::Ran(lowered) = lowered else {
                effect.refused.push(case.name.clone());
                continue;
            };
            match memory_error(&lowered) {
                Some(fault) => effect.memory_errors.push(format!("{} ({fault})", case.name)),
                None if (lowered.status, &lowered.stdout) == (native.status, &native.stdout) => {
                    effect.same += 1
                }
                None => effect.wrong += 1,
            }
        }
        effect
    }
}

/// Safe code can recurse for ever too.
fn memory_error(program: &Finished) -> Option<&str> {
    program.sanitizer_fault().filter(|fault| *fault != "stack-overflow")
}
