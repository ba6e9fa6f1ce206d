//! Each lesson's program, and the answer to its exercise, prints what `docs/lessons` shows. So do the
//! C originals of the ports, whose Rust side is in `demos.rs`.

use std::path::Path;
use std::process::{Command, Stdio};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[track_caller]
fn output_of(command: &mut Command) -> String {
    let output = command.current_dir(ROOT).stderr(Stdio::inherit()).output();
    let output = output.unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_prints(command: &mut Command, expected: &str) {
    let path = Path::new(ROOT).join("examples").join(expected);
    assert_eq!(output_of(command), std::fs::read_to_string(path).unwrap(), "{expected}");
}

fn lesson(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(["run", "--quiet", "--example", "lessons", "--"]).args(arguments.split(' '));
    command
}

/// On Unix rustc links with `cc`, so this needs nothing that Rust does not.
#[cfg(unix)]
#[test]
fn the_c_programs_compile_cleanly_and_print_what_is_shown() {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("switch");
    for (source, expected) in [
        ("examples/lessons/switch.c", "countdown.out"),
        ("examples/lessons/answers/switch.c", "lessons/answers/switch.out"),
        ("examples/decompress.c", "decompress.out"),
        ("examples/code_lock.c", "code_lock.out"),
    ] {
        let strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"];
        output_of(Command::new("cc").args(strict).args([source, "-o"]).arg(&program));
        assert_prints(&mut Command::new(&program), expected);
    }
}

#[test]
fn the_rust_programs_print_what_is_shown() {
    for (arguments, expected) in [
        ("2", "countdown.out"),
        ("2 answer", "lessons/answers/by_hand.out"),
        ("3", "lessons/by_macro.out"),
        ("3 answer", "lessons/answers/by_macro.out"),
        ("4", "lessons/locals.out"),
        ("4 answer", "lessons/answers/locals.out"),
        ("5", "lessons/wakers.out"),
        ("5 answer", "lessons/answers/wakers.out"),
        ("6", "lessons/pinning.out"),
        ("6 answer", "lessons/pinning.out"),
        ("7", "lessons/cancel.out"),
        ("7 answer", "lessons/answers/cancel.out"),
        ("8", "lessons/scheduler.out"),
        ("8 answer", "lessons/answers/scheduler.out"),
        ("9", "lessons/reactor.out"),
        ("9 answer", "lessons/answers/reactor.out"),
        ("10", "lessons/in_place.out"),
        ("10 answer", "lessons/in_place.out"),
        ("11", "lessons/generators.out"),
        ("11 answer", "lessons/answers/generators.out"),
    ] {
        assert_prints(&mut lesson(arguments), expected);
    }
}

#[test]
fn an_unknown_lesson_gives_the_usage() {
    let output = lesson("99").current_dir(ROOT).output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("LESSON is 2 to 11"));
}
