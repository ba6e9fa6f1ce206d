//! Programs that must not compile, each with the errors that its author sees.

use std::fs;
use std::path::Path;

#[test]
fn errors_are_as_recorded() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}

/// rustc checks both the machine and its copy, and words these differently for each.
const REPORTED_MORE_THAN_ONCE: [&str; 2] = ["not_a_future", "wrong_result"];

/// Each file in `mistakes/` makes one mistake twice: in `mod native`, and then under the macro.
#[test]
fn a_mistake_is_answered_as_rustc_answers_it() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ui/mistakes");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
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
