//! Programs that must not compile, each with the errors that its author sees.

#[path = "support/rustc.rs"]
mod rustc;

use std::fs;
use std::path::{Path, PathBuf};

use rustc::Rustc;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
#[ignore = "records the wording of one version of rustc: `.ci/run errors`"]
fn errors_are_as_recorded_word_for_word() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}

/// How rustc's own messages start in the `.stderr` files, where they have no code. Any other
/// message without a code is taken to be ours.
const WORDED_BY_RUSTC: [&str; 8] = [
    "cannot find macro ",
    "concrete type differs ",
    "future cannot be sent ",
    "implementation of ",
    "lifetime may not ",
    "unused ",
    "value assigned to ",
    "variable does not need ",
];

/// The head of an error or a warning.
#[derive(Debug)]
struct Diagnostic<'a> {
    level: &'a str,
    code: Option<&'a str>,
    message: &'a str,
    /// It is `None` if the diagnostic points outside the case.
    line: Option<usize>,
}

impl<'a> Diagnostic<'a> {
    fn all(output: &'a str, case: &Path) -> Vec<Self> {
        let file = format!("{}:", case.file_name().unwrap().display());
        let parse = |(head, place): (&'a str, &str)| {
            let (kind, message) = head.split_once(": ")?;
            let (level, code) = match kind.split_once('[') {
                Some((level, code)) => (level, code.strip_suffix(']')),
                None => (kind, None),
            };
            let place = place.split_once(&file);
            let line = place.and_then(|(_, place)| place.split(':').next()?.parse().ok());
            matches!(level, "error" | "warning").then_some(Self { level, code, message, line })
        };
        output.lines().zip(output.lines().skip(1).chain([""])).filter_map(parse).collect()
    }

    /// The part of a recorded message that no version of rustc words differently.
    fn our_words(&self) -> &str {
        let is_rustcs = WORDED_BY_RUSTC.iter().any(|start| self.message.starts_with(start));
        match self.code {
            None if !is_rustcs => self.message,
            _ => self.message.strip_prefix("evaluation panicked: ").unwrap_or(""),
        }
    }

    fn is_like(&self, recorded: &Self) -> bool {
        (self.level, self.line) == (recorded.level, recorded.line)
            && (recorded.code.is_none() || self.code == recorded.code)
            && self.message.contains(recorded.our_words())
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// Another version of rustc may reword an error, or report more of them, and this still passes.
#[test]
fn errors_have_the_recorded_codes_and_lines_and_our_messages() {
    let rustc = Rustc::new();
    let scratch = tempfile::tempdir().unwrap();
    let folders = entries(&Path::new(ROOT).join("tests/ui")).filter(|path| path.is_dir());
    let paths = folders.flat_map(|folder| entries(&folder));
    let cases = Vec::from_iter(paths.filter(|path| path.extension() == Some("rs".as_ref())));
    assert!(cases.len() >= 50);

    let mut failures = Vec::new();
    for case in cases {
        let mut command = rustc.command(2024);
        // trybuild allows dead code too.
        command.args(["--emit=metadata", "-Adead_code"]).arg(&case).current_dir(&scratch);
        let result = command.output().unwrap();
        let output = String::from_utf8(result.stderr).unwrap();
        let found = Diagnostic::all(&output, &case);
        let record = fs::read_to_string(case.with_extension("stderr"))
            .unwrap_or_else(|error| panic!("{} has no record: {error}", case.display()));
        let mut missing = Diagnostic::all(&record, &case);
        assert!(!missing.is_empty(), "{} records no error", case.display());
        missing.retain(|recorded| !found.iter().any(|it| it.is_like(recorded)));

        let problem = if result.status.code() != Some(1) {
            format!("should be refused, but rustc ended with {}", result.status)
        } else if found.iter().any(|it| it.code.is_none() && it.message.ends_with(" panicked")) {
            "makes the macro panic".to_owned()
        } else if !missing.is_empty() {
            format!("lacks {missing:#?}")
        } else {
            continue;
        };
        failures.push(format!("{} {problem}\n{output}", case.display()));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// rustc checks the machine and both of its twins, and words these differently for each.
const REPORTED_MORE_THAN_ONCE: [&str; 3] = ["moved_in_loop", "not_a_future", "wrong_result"];

/// Each file in `mistakes/` makes one mistake twice: in `mod native`, and then under the macro.
#[test]
fn a_mistake_is_answered_as_rustc_answers_it() {
    let paths = entries(&Path::new(ROOT).join("tests/ui/mistakes"));
    let sources = Vec::from_iter(paths.filter(|path| path.extension().unwrap() == "rs"));
    assert!(sources.len() >= 20);
    for path in sources {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let source = fs::read_to_string(&path).unwrap();
        let lines = Vec::from_iter(source.lines());
        let start = lines.iter().position(|line| *line == "mod native {").unwrap();
        let end = start + lines[start..].iter().position(|line| *line == "}").unwrap();

        let output = fs::read_to_string(path.with_extension("stderr")).unwrap();
        let line_of = |error: &str| {
            let place = error.split_once(&format!("{name}.rs:")).unwrap().1;
            place.split(':').next().unwrap().parse::<usize>().unwrap() - 1
        };
        let (native, ours): (Vec<_>, Vec<_>) =
            output.split("\n\n").partition(|error| (start..end).contains(&line_of(error)));
        assert_eq!(native.len(), 1, "{name}");
        assert_eq!(ours.len() > 1, REPORTED_MORE_THAN_ONCE.contains(&name), "{name}");
        assert!(!ours.is_empty(), "{name}");
        for error in ours {
            assert_ne!(lines[line_of(error)], "#[async_fn]", "{name}");
            let plumbing = ["Child", "ManuallyDrop", "raw pointer", "not `async`", "await_task."];
            assert!(plumbing.iter().all(|word| !error.contains(word)), "{error}");
        }
    }
}
