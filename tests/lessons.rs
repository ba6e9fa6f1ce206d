//! Each lesson's program, and the answer to its exercise, prints what `docs/lessons` shows. So do the
//! C originals of the ports, whose Rust side is in `demos.rs`. A check tells the two apart.

#[path = "support/rustc.rs"]
mod rustc;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use rustc::Rustc;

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
    assert_eq!(output_of(command), fs::read_to_string(path).unwrap(), "{expected}");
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
        ("examples/lease.c", "lease.out"),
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
        ("3", "lessons/by_macro.out"),
        ("4", "lessons/locals.out"),
        ("5", "lessons/wakers.out"),
        ("6", "lessons/pinning.out"),
        ("7", "lessons/cancel.out"),
        ("8", "lessons/scheduler.out"),
        ("9", "lessons/reactor.out"),
        ("10", "lessons/in_place.out"),
        ("11", "lessons/generators.out"),
        ("12", "lessons/join.out"),
        ("13", "lessons/select.out"),
        ("14", "lessons/send.out"),
        ("2 answer", "lessons/answers/by_hand.out"),
    ] {
        assert_prints(&mut lesson(arguments), expected);
    }
    let mut boxed = Command::new(env!("CARGO"));
    assert_prints(
        boxed.args(["run", "--quiet", "--example", "lesson4_boxed"]),
        "lessons/boxed.out",
    );
}

fn status_and_report(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[cfg(unix)]
#[test]
fn no_lesson_is_solved_and_every_answer_is() {
    for (arguments, status, verdict) in
        [("check", 1, "not solved yet"), ("answer check", 0, "solved")]
    {
        let (code, report) = status_and_report(&mut lesson(arguments));
        let verdicts = Vec::from_iter(report.lines().filter(|line| line.starts_with("lesson ")));
        assert_eq!(verdicts, Vec::from_iter((1..=14).map(|n| format!("lesson {n}: {verdict}"))));
        assert_eq!(code, Some(status));
    }
}

#[test]
fn each_exercise_shows_what_its_check_expects() {
    for page in fs::read_dir(Path::new(ROOT).join("docs/lessons")).unwrap() {
        let path = page.unwrap().path();
        if !path.ends_with("README.md") {
            let text = fs::read_to_string(&path).unwrap();
            let exercise = text.split("## Exercise").nth(1).unwrap().split("<details>").next();
            let is_output = |line: &str| line.contains("/answers/") && line.ends_with(".out -->");
            assert!(exercise.unwrap().lines().any(is_output), "{path:?}");
        }
    }
}

/// The runner works on the package that cargo names, which here is a small one with bad edits.
#[cfg(unix)]
#[test]
fn a_bad_edit_is_reported_and_stops_no_other_check() {
    let package = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| fs::write(package.path().join(path), text).unwrap();
    fs::create_dir_all(package.path().join("examples/lessons/answers")).unwrap();
    write("Cargo.toml", "[package]\nname = 'edited'\nedition = '2024'\n[workspace]");
    write("examples/lessons/switch.c", "int main(void) { return undeclared; }");
    for (number, name, body) in [
        (2, "by_hand", "missing()"),
        (3, "by_macro", r#"loop { println!("again") }"#),
        (4, "locals", r#"println!("right"); panic!("too late")"#),
        (5, "wakers", r#"println!("wrong")"#),
        (6, "pinning", r#"println!("right"); eprintln!("a note")"#),
    ] {
        write(&format!("examples/lesson{number}.rs"), &format!("fn main() {{ {body} }}"));
        write(&format!("examples/lessons/answers/{name}.out"), "right\n");
    }

    output_of(&mut lesson("2"));
    let runner = std::env::current_exe().unwrap().parent().unwrap().join("../examples/lessons");
    let run = |arguments: &[&str]| {
        let mut command = Command::new(&runner);
        command.env("CARGO_MANIFEST_DIR", package.path());
        command.env("CARGO_TARGET_DIR", package.path().join("target"));
        status_and_report(command.args(arguments))
    };
    let (code, report) = run(&["check"]);
    let mut rest = report.as_str();
    for part in [
        "lesson 1: does not compile",
        "undeclared",
        "lesson 2: does not compile",
        "E0425",
        "lesson 3: not solved yet",
        "again",
        "was stopped after 5 seconds",
        "lesson 4: not solved yet",
        "too late",
        "lesson 5: not solved yet\n  expected:\n    right\n  printed:\n    wrong\n",
        "hint: Whoever returns `Pending`",
        "lesson 6: solved",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in:\n{report}")).1;
    }
    assert_eq!(code, Some(2));
    assert_eq!(run(&["6", "check"]), (Some(0), "lesson 6: solved\n".to_owned()));
    assert_eq!(run(&["5"]), (Some(0), "wrong\n".to_owned()));
}

/// Makes a student's edits in a copy of a lesson's program, and runs that.
struct Attempts {
    rustc: Rustc,
    source: String,
    answer: String,
}

impl Attempts {
    fn at(name: &str) -> Self {
        let read = |path| fs::read_to_string(format!("{ROOT}/examples/lessons/{path}")).unwrap();
        let (source, answer) = (read(format!("{name}.rs")), read(format!("answers/{name}.out")));
        Self { rustc: Rustc::new(), source, answer }
    }

    /// What the program prints after each old text is replaced, or else the compiler's errors.
    #[track_caller]
    fn outcome(&self, edits: &[(&str, &str)]) -> Result<String, String> {
        let mut source = self.source.clone();
        for (old, new) in edits {
            assert_eq!(source.matches(old).count(), 1, "{old}");
            source = source.replace(old, new);
        }
        let scratch = tempfile::tempdir().unwrap();
        fs::write(scratch.path().join("attempt.rs"), source).unwrap();
        let mut rustc = self.rustc.command(2024);
        match status_and_report(rustc.arg("attempt.rs").current_dir(&scratch)) {
            (Some(0), _) => Ok(output_of(&mut Command::new(scratch.path().join("attempt")))),
            (_, errors) => Err(errors),
        }
    }

    #[track_caller]
    fn assert_wrongly_prints(&self, edits: &[(&str, &str)], symptom: &str) {
        let printed = self.outcome(edits).unwrap();
        assert!(printed.contains(symptom) && !self.answer.contains(symptom), "{printed}");
    }

    #[track_caller]
    fn assert_refused(&self, edits: &[(&str, &str)], cause: &str) {
        let errors = self.outcome(edits).unwrap_err();
        assert!(errors.contains(cause), "{errors}");
    }
}

#[test]
fn attempts_at_lesson_12_end_as_it_says() {
    let attempts = Attempts::at("join");
    let page = attempts.source.split_once("fn page() {").unwrap().1.split_once('}').unwrap().0;
    let futures = r#"let (user, orders) = (fetch("user", 30), fetch("orders", 20));
        let news = fetch("news", 40);"#;
    for (body, symptom) in [
        ("join!(user, orders, news);", "[orders at 20]"),
        ("join!(user, news); orders.await;", "[returned at 60]"),
        (
            "let news = spawn(news); user.await; orders.await; news.await.unwrap();",
            "[returned at 50]\n  [user at 30] [dropped at 35] [news at 40]",
        ),
    ] {
        attempts.assert_wrongly_prints(&[(page, &format!("{futures} {body}"))], symptom);
    }
    let with_a_block = format!("{futures} join!(news, async {{ user.await; orders.await }});");
    assert_eq!(attempts.outcome(&[(page, &with_a_block)]).unwrap(), attempts.answer);
}

#[test]
fn attempts_at_lesson_13_end_as_it_says() {
    let attempts = Attempts::at("select");
    let biased = [("line = lines.next_line()", "biased; line = lines.next_line()")];
    let field_moved_to_a_local = [
        ("struct Lines {", "struct Lines { line: String,"),
        ("Self { pieces }", "Self { pieces, line: String::new() }"),
        ("let mut line = String::new();", "let mut line = std::mem::take(&mut self.line);"),
    ];
    for edits in [&biased[..], &field_moved_to_a_local] {
        attempts.assert_wrongly_prints(edits, r#""pay 99\n""#);
    }
}

#[test]
fn attempts_at_lesson_14_end_as_it_says() {
    let attempts = Attempts::at("send");
    let on_worker = ("block_on(polled_once", "finish_on_worker(polled_once");
    let body = attempts.source.split_once("&Mutex<u32>) {").unwrap().1.split_once('}').unwrap().0;
    let with_drop = "let mut guard = visits.lock().unwrap(); *guard += 1;
        let count = *guard; drop(guard); await_task!(save(count));";
    let with_temporaries =
        "*visits.lock().unwrap() += 1; await_task!(save(*visits.lock().unwrap()));";
    for new_body in [with_drop, with_temporaries] {
        attempts.assert_refused(&[on_worker, (body, new_body)], "MutexGuard");
    }
    let with_tokios_mutex = [
        on_worker,
        ("std::sync::Mutex", "tokio::sync::Mutex"),
        ("visits.lock().unwrap()", "await_task!(visits.lock())"),
    ];
    attempts.assert_wrongly_prints(&with_tokios_mutex, "locked while it waits: true");
}

#[test]
fn an_unknown_lesson_gives_the_usage() {
    let (code, report) = status_and_report(&mut lesson("99"));
    assert_eq!(code, Some(3));
    assert!(report.contains("LESSON is 1 to 14"));
}
